#include "scene/problem.h"

#include <string.h>

#include "base/log.h"
#include "scene/update.h"

void scene_raise_problem(struct scene *scene, const struct problem *problem) {
	struct buffer record = budget_buffer_with_reserve(scene->resources.budget);
	size_t offset = value_open_record(&record, OP_PROBLEM, FIELD_NONE);
	value_put_data(&record, VALUE_TEXT, F_ID, problem->id, strlen(problem->id));
	value_put_data(&record, VALUE_TEXT, F_PROBLEM, problem->text, strlen(problem->text));
	if (problem->owner) {
		value_put_data(&record, VALUE_TEXT, F_OWNER, problem->owner, strlen(problem->owner));
	}
	if (problem->ttl > 0) {
		value_put_number(&record, VALUE_NUMBER, F_TTL, problem->ttl);
	}
	value_close(&record, offset);

	struct error error, warning;
	error_no_memory(&error);
	struct update update = {.record = record_in(&record), .error = &error, .warning = &warning};
	if (record.failed || scene_update(scene, &update) != PROGRESS_DONE) {
		log_warning("cannot show the problem \"%s\": %s", problem->text, error.message);
	}
	buffer_finish(&record);
}
