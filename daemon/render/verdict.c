#include "render/verdict.h"

#include <stdio.h>
#include <string.h>

#include "format/format.h"
#include "format/translation.h"
#include "protocol/color.h"
#include "protocol/utf8.h"
#include "protocol/words.h"
#include "render/draw.h"

const struct verdict verdict_healthy;

void verdict_copy_text(char *out, size_t bytes, const char *text) {
	size_t length = utf8_valid_length(text, strnlen(text, bytes - sizeof "…"));
	snprintf(out, bytes, "%.*s%s", (int)length, text, text[length] ? "…" : "");
}

/* A long name leaves half of the room for the value. */
static void write_pair(char text[VERDICT_TEXT_BYTES], const char *name, const char *value) {
	verdict_copy_text(text, *value ? VERDICT_TEXT_BYTES / 2 : VERDICT_TEXT_BYTES, name);
	size_t length = strlen(text);
	if (*value) {
		text[length] = ' ';
		length += length > 0;
		verdict_copy_text(text + length, VERDICT_TEXT_BYTES - length, value);
	}
}

void verdict_add(struct verdict *verdict, enum severity severity, const char *name,
                 const char *value) {
	verdict->severity = MAX(verdict->severity, severity);
	if (severity != SEVERITY_CRIT && severity != SEVERITY_UNKNOWN) {
		return;
	}
	verdict->count++;
	verdict->has_parts |= name != NULL;
	if (severity > verdict->named) {
		verdict->named = severity;
		write_pair(verdict->text, name ? name : "", value ? value : "");
	}
}

void verdict_add_shown(struct verdict *verdict, const char *name, const struct shown *shown) {
	char text[FORMAT_TEXT_BYTES + FORMAT_UNIT_BYTES];
	bool is_named = shown->severity > verdict->named && severity_is_alarm(shown->severity);
	verdict_add(verdict, shown->severity, name,
	            is_named ? shown_join(shown, text, sizeof text) : NULL);
	if (shown->severity == SEVERITY_UNKNOWN && shown->reason && !*verdict->reason) {
		verdict_copy_text(verdict->reason, sizeof verdict->reason, shown->reason);
	}
}

void verdict_add_only(struct verdict *verdict, const struct value *value,
                      const struct shown *shown) {
	verdict_add_shown(verdict, NULL, shown);
	if (shown->severity == SEVERITY_MISSING && !shown->is_word) {
		verdict->content = value ? CONTENT_MISSING : CONTENT_ABSENT;
	}
}

void verdict_add_mistake(struct verdict *verdict, const char *reason) {
	verdict_add(verdict, SEVERITY_UNKNOWN, NULL, reason);
	verdict_copy_text(verdict->reason, sizeof verdict->reason, reason);
}

static bool read_look(struct placeholder *placeholder, const char *word) {
	const char *rest = word;
	int look = words_take_any(&rest, fields[F_LOOK].keywords);
	if (look >= 0 && !*words_skip_space(rest)) {
		placeholder->look = look;
		return true;
	}
	uint32_t color;
	if (color_scan(&word, &color) && !*words_skip_space(word)) {
		placeholder->color = color;
		return true;
	}
	return !*word;
}

/* TEXT:LOOK. A colon that no look follows is part of the text, as in "Opens at 9:00". */
static void read_placeholder(struct placeholder *placeholder, const char *empty) {
	const char *colon = strrchr(empty, ':');
	char text[2 * VERDICT_TEXT_BYTES];
	bool has_look = colon && read_look(placeholder, colon + 1);
	snprintf(text, sizeof text, "%.*s", has_look ? (int)(colon - empty) : -1, empty);
	verdict_copy_text(placeholder->text, sizeof placeholder->text, text);
}

static void apply_empty(struct verdict *verdict, const struct draw_context *context) {
	struct placeholder *placeholder = &verdict->placeholder;
	const char *empty = record_text(context->record, F_EMPTY);
	*placeholder = (struct placeholder){.look = -1, .is_default = !empty};
	bool has_source = record_find(context->record, F_SOURCE);
	if (verdict->content == CONTENT_ABSENT) {
		/* Before a source has answered, "No alerts" would be a guess. */
		placeholder->shows = empty && !has_source;
	} else {
		placeholder->shows = empty || has_source || verdict->content == CONTENT_EMPTY;
	}
	if (placeholder->shows) {
		read_placeholder(placeholder,
		                 empty ? empty : translate(&context->resources->locale, "No data"));
	}
	struct shown shown = {.severity = placeholder->color ? SEVERITY_OK : SEVERITY_MISSING};
	if (placeholder->look >= 0) {
		shown_set_look(&shown, placeholder->look);
	}
	verdict->severity = verdict->count ? verdict->severity : SEVERITY_OK;
	verdict_add(verdict, shown.severity, NULL, placeholder->text);
}

void verdict_find(struct verdict *verdict, struct draw_context *context) {
	*verdict = (struct verdict){0};
	/* A node that lacked its payload has changed its type since, to one that may not judge. */
	if (context->type->judge) {
		context->type->judge(verdict, context);
	}
	if (verdict->content != CONTENT_PRESENT) {
		apply_empty(verdict, context);
	}
}

bool record_judges_values(const struct record *record) {
	value_for_each(value, &record->head) {
		if (value->field == F_WARN || value->field == F_CRIT || value->field == F_MAP) {
			return true;
		}
		if (fields[value->field].type != TYPE_PARTS) {
			continue;
		}
		value_for_each(part, value) {
			if (part->kind == VALUE_RECORD && record_judges_values(record_from_value(part))) {
				return true;
			}
		}
	}
	return false;
}
