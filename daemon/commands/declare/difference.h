#pragma once

/* From what was declared of a subject and what is declared now, to the commands that make it so. */

#include "scene/subject.h"

struct difference {
	struct budget *budget;
	const struct subject *old; /* NULL if everything is new. */
	const struct subject *new; /* NULL if everything has left. */
	enum op_id op;
	bool repeats_data; /* The live data is dropped, so declared data is due, changed or not. */
};

/* Whether this field was declared and is not now, or is new, or has another value. */
bool difference_has_field(const struct difference *difference, enum field_id field);

/* Whether that is so of any field that an object keeps outside its record, such as a history. */
bool difference_has_history(const struct difference *difference);

/*
 * Appends a command that resets the field of this name, if it has left. False, with nothing
 * appended, if it has not. `*name` is one of the old subject's. The fields of one keyed part are
 * reset together, and then `*name` moves on to the last of them.
 */
bool difference_put_reset(struct buffer *out, const struct difference *difference,
                          const char **name);

/*
 * Appends one of the declared commands, with only the fields that have changed and those that say
 * what it is for. False if no field has changed.
 */
bool difference_put_command(struct buffer *out, const struct difference *difference,
                            const struct record *command);
