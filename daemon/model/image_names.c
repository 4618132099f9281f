#include "model/image_names.h"

#include <string.h>

static bool visit_names(const struct value *parent,
                        bool (*visit)(const char *name, const void *data), const void *data) {
	value_for_each(value, parent) {
		const struct field *field = &fields[value->field];
		bool is_name = field->flags & FIELD_NAMES_IMAGE && value->kind == VALUE_TEXT;
		bool may_hold_names = value->kind == VALUE_RECORD || field->type == TYPE_FACE ||
		                      (field->flags & FIELD_NAMES_IMAGE && value->kind == VALUE_LIST);
		if (is_name ? visit(value_text(value), data)
		            : may_hold_names && visit_names(value, visit, data)) {
			return true;
		}
	}
	return false;
}

bool record_visit_image_names(const struct record *record,
                              bool (*visit)(const char *name, const void *data), const void *data) {
	return visit_names(&record->head, visit, data);
}

static bool is_wanted(const char *name, const void *wanted) {
	return !wanted || strcmp(name, wanted) == 0;
}

bool record_names_image(const struct record *record, const char *name) {
	return record_visit_image_names(record, is_wanted, name);
}
