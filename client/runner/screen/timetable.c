#include "client/runner/screen/timetable.h"

#include <fnmatch.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "client/runner/base/memory.h"
#include "client/runner/screen/tile.h"
#include "client/runner/screen/trigger.h"

/* How late a change of the wall clock may be noticed. */
#define LOOK_SECONDS 2.0

struct occurrence {
	time_t moment;
	struct instance *instance;
};

struct occurrences {
	struct occurrence *items;
	size_t count;
};

/* Times that the clocks skip all fall on one moment, and keep their order. */
static int compare_occurrences(const void *a, const void *b) {
	const struct occurrence *first = a, *second = b;
	const struct line *one = first->instance->line, *other = second->instance->line;
	if (first->moment != second->moment) {
		return first->moment < second->moment ? -1 : 1;
	}
	int minutes = one->schedule.minute - other->schedule.minute;
	return minutes ? minutes : (int)one->index - (int)other->index;
}

/* Each line's latest time, oldest first. The caller frees the items. */
static struct occurrences list_latest(const struct timetable *timetable) {
	struct occurrences list = {memory_allocate(SCREEN_FILE_MAX_COMMANDS * sizeof *list.items)};
	screen_for_each_instance(instance, timetable->screen) {
		if (instance->line->kind == LINE_AT) {
			list.items[list.count++] = (struct occurrence){
				schedule_latest(&instance->line->schedule, timetable->clock.now), instance};
		}
	}
	qsort(list.items, list.count, sizeof *list.items, compare_occurrences);
	return list;
}

/* What is over within seconds is not worth repeating hours later. */
static bool is_passing(const struct line *line) {
	return line->op->flags & OP_IS_OVERLAY ||
	       (line->op == &ops[OP_SHOW] && line_has_field(line, "for"));
}

static bool works_control(const struct instance *instance) {
	const struct instance *target = screen_find(instance->screen, instance->line->key);
	return target && line_has_action(target->line) && line_has_field(instance->line, "value");
}

static bool is_edited(const struct occurrences *list, const struct line *line) {
	for (size_t i = 0; i < list->count; i++) {
		const struct instance *other = list->items[i].instance;
		if (other->trigger.is_edited && strcmp(other->line->key, line->key) == 0) {
			return true;
		}
	}
	return false;
}

void timetable_replay(struct timetable *timetable, enum replay replay) {
	struct occurrences list = list_latest(timetable);
	for (size_t i = 0; i < list.count; i++) {
		struct instance *instance = list.items[i].instance;
		bool is_wanted = replay == REPLAY_EDITED ? is_edited(&list, instance->line)
		                                         : replay == REPLAY_ALL || !works_control(instance);
		if (is_wanted && !is_passing(instance->line)) {
			trigger_run(instance, (double)(timetable->clock.now - list.items[i].moment));
		}
	}
	for (size_t i = 0; i < list.count; i++) {
		list.items[i].instance->trigger.is_edited = false;
	}
	free(list.items);
}

void timetable_merge(cJSON *command, const cJSON *scheduled) {
	/* Showing a page stops the cycle, and a cycle leaves the page. */
	if (strcmp(json_string(command, "op"), ops[OP_SHOW].name) == 0 &&
	    (json_member(scheduled, "page") || json_member(scheduled, "cycle"))) {
		cJSON_DeleteItemFromObjectCaseSensitive(command, "page");
		cJSON_DeleteItemFromObjectCaseSensitive(command, "cycle");
	}
	json_set_all(command, scheduled);
}

/* The fields of an `at` line that last, as they apply to an op. */
static cJSON *lasting_fields(const struct line *line, const struct op *op, bool owns_value) {
	cJSON *lasting = cJSON_CreateObject();
	const cJSON *member;
	cJSON_ArrayForEach(member, line->fields) {
		enum field_id field = command_field(op, member->string);
		if (field && (field != F_ID || op == &ops[OP_PAGE]) &&
		    !(fields[field].flags & FIELD_TRANSIENT) &&
		    (owns_value || !(fields[field].flags & FIELD_RENEWS))) {
			json_set(lasting, member->string, cJSON_Duplicate(member, true));
		}
	}
	return lasting;
}

static void merge_into(cJSON **command, const struct op *op, cJSON *lasting) {
	if (!*command) {
		*command = cJSON_CreateObject();
		json_set_string(*command, "op", op->name);
	}
	timetable_merge(*command, lasting);
	cJSON_Delete(lasting);
}

static void withhold(struct screen *screen, const struct line *line) {
	const char *match = json_string(line->fields, "match");
	screen_for_each_instance(instance, screen) {
		const char *id = instance_id(instance);
		instance->tile.is_withheld |=
			id && (match ? fnmatch(match, id, 0) == 0 : strcmp(instance->key, line->key) == 0);
	}
}

static void fold(struct screen *screen, const struct line *line, cJSON *settings) {
	struct instance *target = screen_find(screen, line->key);
	if (line->op == &ops[OP_REMOVE]) {
		withhold(screen, line);
	} else if (target && (line->op == &ops[OP_SET] || line->op == target->line->op)) {
		const struct line *own = target->line;
		target->tile.is_withheld &= line->op == &ops[OP_SET];
		merge_into(&target->tile.scheduled, own->op,
		           lasting_fields(line, own->op, !line_is_fed(own) && !line_has_action(own)));
	} else if (!line->name && line->op != &ops[OP_LOAD]) {
		cJSON *command = json_member(settings, line->key), *before = command;
		merge_into(&command, line->op, lasting_fields(line, line->op, true));
		if (!before) {
			cJSON_AddItemToObject(settings, line->key, command);
		}
	}
}

cJSON *timetable_fold(struct timetable *timetable) {
	struct screen *screen = timetable->screen;
	screen_for_each_instance(instance, screen) {
		cJSON_Delete(instance->tile.scheduled);
		instance->tile.scheduled = NULL;
		instance->tile.is_withheld = false;
	}
	cJSON *settings = cJSON_CreateObject();
	struct occurrences list = list_latest(timetable);
	for (size_t i = 0; i < list.count; i++) {
		if (!is_passing(list.items[i].instance->line)) {
			fold(screen, list.items[i].instance->line, settings);
		}
	}
	free(list.items);
	return settings;
}

static void run_due(struct timetable *timetable, time_t since) {
	struct occurrences list = list_latest(timetable);
	for (size_t i = 0; i < list.count; i++) {
		if (list.items[i].moment > since) {
			trigger_run(list.items[i].instance,
			            (double)(timetable->clock.now - list.items[i].moment));
			declaration_change(&timetable->screen->declaration);
		}
	}
	free(list.items);
}

void timetable_follow_clock(struct timetable *timetable) {
	struct screen *screen = timetable->screen;
	double wall = loop_wall(screen->loop);
	time_t before = timetable->clock.now;
	bool is_steady = wall_clock_advance(&timetable->clock, wall, loop_now(screen->loop));
	timer_start(&timetable->timer, MIN(LOOK_SECONDS, 60 - fmod(wall, 60)));
	if (!screen->file || (is_steady && timetable->clock.now / 60 == before / 60)) {
		return;
	}
	if (is_steady) {
		run_due(timetable, before);
	} else {
		timetable_replay(timetable, REPLAY_ALL);
		declaration_change(&screen->declaration);
	}
	screen->minute_tick = ++screen->tick;
	screen_refresh(screen, CAUSE_POLL);
}

static void look(void *timetable) {
	timetable_follow_clock(timetable);
}

void timetable_init(struct timetable *timetable, struct screen *screen) {
	*timetable = (struct timetable){screen};
	timer_init(&timetable->timer, screen->loop, look, timetable);
	timetable_follow_clock(timetable);
}

void timetable_finish(struct timetable *timetable) {
	timer_finish(&timetable->timer);
}
