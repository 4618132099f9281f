#pragma once

#include "client/runner/grafana/importer.h"

/*
 * Writes the lines of a screen file. All of a dashboard's text passes through here, and is quoted
 * for its place, so that none of it can become a word, a field or a piece of jq.
 */

enum word_kind {
	WORD_PLAIN,      /* FIELD=TEXT, for the daemon. */
	WORD_JSON,       /* FIELD:=JSON, for the daemon. */
	WORD_SETTING,    /* FIELD=TEXT, for the runner. */
	WORD_EXPRESSION, /* FIELD:=JQ */
};

struct line {
	struct importer *importer;
	const char *op, *id;
	struct buffer words;
};

/*
 * Sets KEY.FIELD, or with no key FIELD, in place of any earlier value. `field` is never text of the
 * dashboard, and `key` must pass is_plain_key or come from series_key. The texts are not copied.
 */
void line_put(struct line *line, enum word_kind kind, const char *key, const char *field,
              const char *value);
void line_set(struct line *line, const char *field, const char *value);
void line_set_number(struct line *line, const char *key, const char *field, double number);

/* Whether that key has `warn`, `crit` or `map`. */
bool line_judges(const struct line *line, const char *key);

/* Whether the daemon would take one more key. It limits their number and what patterns cost. */
bool line_has_room(const struct line *line, const char *key);

/* Whether the daemon would take its fields. If not, the subject is refused with the reason. */
bool line_check(const struct line *line);

/* Appends it to the file, and finishes it. */
void line_write(struct line *line);
void line_finish(struct line *line);

void write_comment(struct importer *importer, const char *text);

/* The text with no control characters, and cut to a length. */
const char *one_line(struct importer *importer, const char *text, size_t bytes);

/* Whether the name means only itself as the KEY of KEY.FIELD. */
bool is_plain_key(const char *name);

/* A key that selects the series or column of that name, or NULL if the name is too long. */
const char *series_key(struct importer *importer, const char *name);

/* A key for one of Grafana's regular expressions, or NULL if the daemon would refuse it. */
const char *pattern_key(struct importer *importer, const char *expression);

/* Appends text as it must stand between the quotes of a jq string. */
void jq_escape(struct buffer *out, const char *text, size_t length);

/* A jq string, with its quotes. */
const char *jq_string(struct importer *importer, const char *text);

/* Appends an item to those of a jq array or object, with a comma if one is due. */
void jq_append_item(struct buffer *list, const char *item);

/* Appends ` | STAGE` to a pipeline. */
void jq_pipe(struct buffer *pipeline, const char *stage);

/* Takes one of Grafana's regular expressions apart. Without slashes it matches a whole text. */
const char *regex_body(struct importer *importer, const char *expression);
const char *regex_flags(const char *expression);
