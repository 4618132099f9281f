#pragma once

#include <cJSON.h>

#include "client/command/script.h"
#include "client/data/options.h"
#include "client/runner/file/schedule.h"
#include "protocol/list.h"
#include "protocol/ops.h"

enum line_kind {
	LINE_OBJECT,
	LINE_SETTING, /* theme, show, display, page or load. */
	LINE_SOURCE,
	LINE_LET,
	LINE_SERVER,
	LINE_EVERY,
	LINE_AT,
	LINE_WHEN,
};

/* What an expression's result is for. */
enum role {
	ROLE_FIELD,
	ROLE_SETTING,
	ROLE_FROM, /* Also the value of a `let`. */
	ROLE_EACH,
	ROLE_KEY,
	ROLE_BODY,
	ROLE_CONDITION,
};

/* Lines, each at most once. All zeros is empty. */
struct line_set {
	const struct line **lines;
	size_t count;
};

/* One expression of a line. */
struct formula {
	enum role role;
	char *name; /* Of the field or setting, as it was written. */
	char *text;
	const struct line *line;
	int index;            /* Among all of the file's. */
	struct line_set uses; /* The lines that define the names in it. */
	bool uses_input, uses_environment, uses_now;
	bool uses_change; /* It is about what a control sends, and names $value or $key. */
	struct list link;
};

/* One line of a screen file. It owns all that it points to, except other lines. */
struct line {
	enum line_kind kind;
	const struct part *part; /* The file that it stands in. */
	unsigned long number;
	size_t index; /* Among all lines, those of included files too. */

	const struct op *op; /* NULL unless it sends one. */
	char *key;           /* Names the object, setting, variable or server that it is about. */
	const char *name;    /* An object's id, or the name that the line defines. May be NULL. */
	cJSON *fields;       /* The op's constant fields, with "op". */
	cJSON *settings;     /* The constant words that are for the runner, such as exec and every. */
	struct list formulas;
	struct schedule schedule;

	/* The rest follows from the whole file. */
	const struct line *repeater; /* The nearest group around it that has `each`. */
	struct line_set members;     /* The lines whose repeater it is. */
	struct line_set origins;     /* The sources and variables that its value comes from. */
	bool has_own_ttl, has_default_ttl;
	unsigned mark; /* A hash of where its data comes from. */
	enum {
		LINE_UNVISITED,
		LINE_VISITING,
		LINE_VISITED
	} visit;
};

#define line_for_each_formula(item, line) \
	list_for_each(struct formula, item, &(line)->formulas, link)

struct line *line_create(const struct part *part, unsigned long number);
void line_destroy(struct line *line);

/* `typed` is the line as it was typed, at the same offsets as its words. */
bool line_parse(struct line *line, struct script_line words, const char *typed,
                struct fault *fault);

struct formula *line_add_formula(struct line *line, enum role role, const char *name,
                                 const char *text);

/* Takes it off its line. */
void formula_destroy(struct formula *formula);

/* The first with that role and, unless it is NULL, that name; or NULL. */
struct formula *line_formula(const struct line *line, enum role role, const char *name);

/* Whether it gives the field or the setting, as a constant or as an expression. */
bool line_has_field(const struct line *line, const char *name);
bool line_has_setting(const struct line *line, const char *name);

struct read_options line_read_options(const struct line *line);

/* The field that says which object, page, image or screen its op is about. NULL for `theme`. */
const char *line_identity_field(const struct line *line);

bool line_has_query(const struct line *line);
bool line_has_source(const struct line *line);
bool line_has_action(const struct line *line);

/* Whether the formula gives what its object shows, and not how it looks. */
bool formula_is_value(const struct formula *formula);

/* Whether the line's data goes to its op as a file's would. */
bool line_binds_data(const struct line *line);

/* Whether an expression reads what the line's own source gives. */
bool line_reads_data(const struct line *line);

/* Whether its object's value comes from a source or an expression. */
bool line_is_fed(const struct line *line);

void line_set_add(struct line_set *set, const struct line *line);
void line_set_add_all(struct line_set *set, const struct line_set *more);
