#pragma once

/* How a node stands, whether it is in sight or not. The strip, tabs and `health` read this. */

#include "format/severity.h"
#include "protocol/record.h"

#define VERDICT_TEXT_BYTES 80

struct draw_context;
struct shown;

enum content {
	CONTENT_PRESENT,
	CONTENT_ABSENT,  /* It has nothing to show, and no data has said that there is nothing. */
	CONTENT_MISSING, /* Its one value was given as missing, which is a dash unless it has a source.
	                  */
	CONTENT_EMPTY,   /* Its data came, and had no rows or samples. */
};

/* All zeros is a healthy node. */
struct verdict {
	enum severity severity; /* Of its worst part. */
	enum content content;

	/* Its parts that are critical or unknown: how many, and the first of the worst of them. */
	size_t count;
	size_t stale_count; /* Those of them that are past the ttl by themselves. */
	bool has_parts;     /* One of them has a name, so it is not the widget's only value. */
	enum severity named;
	char text[VERDICT_TEXT_BYTES];   /* Such as "db-1 94 %". The label is not part of it. */
	char reason[VERDICT_TEXT_BYTES]; /* Why a part cannot be judged, or empty. */

	/* What it shows for having no content, in place of a dash. */
	struct placeholder {
		char text[VERDICT_TEXT_BYTES];
		bool shows;
		bool is_default; /* It has no `empty`. */
		int look;        /* An enum look, or -1. */
		uint32_t color;  /* Or 0. */
	} placeholder;
};

extern const struct verdict verdict_healthy;

/* For a type's `judge`: adds its value, or one row, series or name. Either text may be NULL. */
void verdict_add(struct verdict *verdict, enum severity severity, const char *name,
                 const char *value);

/* The same for a value as it shows. */
void verdict_add_shown(struct verdict *verdict, const char *name, const struct shown *shown);

/* The same for the only value of a widget. `value` is as its record holds it, or NULL. */
void verdict_add_only(struct verdict *verdict, const struct value *value,
                      const struct shown *shown);

/* Makes it unknown because of a mistake in its fields. The reason shows on its card. */
void verdict_add_mistake(struct verdict *verdict, const char *reason);

/* Asks the context's type, and applies `empty`. */
void verdict_find(struct verdict *verdict, struct draw_context *context);

/* Copies as much as fits, in whole characters, and then an ellipsis. */
void verdict_copy_text(char *out, size_t bytes, const char *text);

/* Whether the record, or a keyed part of it, has a limit or a `map`. */
bool record_judges_values(const struct record *record);
