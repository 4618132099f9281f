#pragma once

/*
 * Keyed parts: the fields of one column or one series, which the CLI writes as KEY.FIELD=. A
 * TYPE_PARTS value holds a record for each key. A key is a name in any letter case, a number from
 * 1, or a /pattern/.
 */

#include "protocol/record.h"

#define PART_MAX_FIELDS 32
/* The most that the patterns of one field may cost together. See pattern_cost. */
#define PARTS_MAX_COST 384

/* Declares `key`, and visits the keys of a TYPE_PARTS value. value_next(key) is what one holds. */
#define parts_for_each(key, parts)                                                  \
	for (const struct value *(key) = value_first(parts); (key) < value_next(parts); \
	     (key) = value_next(value_next(key)))

/* What `parts`, which may be NULL, holds under this very key: a record, a null, or NULL. */
const struct value *parts_find(const struct value *parts, const char *key);

/* Appends `base`, which may be NULL, as changed by `update`. A key with no field left goes. */
void parts_merge(struct buffer *out, const struct value *base, const struct value *update);

/* Refuses too many keys, and patterns that are wrong or that cost too much together. */
bool parts_check(const struct value *parts, struct error *error);

/* The same for each TYPE_PARTS field. Updates add keys, so a merged record needs this again. */
bool record_check_parts(const struct record *record, struct error *error);

/* The fields of one column or series. It points into the records that it was made from. */
struct part {
	const struct record *base; /* Has the fields that no key gives. It may be NULL. */
	const struct value *given[PART_MAX_FIELDS];
	int count;
};

/*
 * Gathers the fields of every key that selects a column or a series. For each field, its name wins
 * over its number, that over any pattern, and a later pattern over an earlier one. `parts` and
 * `name` may be NULL. Give 0 as `number` if another column or series has that number as its name.
 */
void part_init(struct part *part, const struct record *base, const struct value *parts,
               const char *name, size_t number);

/* Adds the fields of this very key, where the part has none from another key. */
void part_add_fallback(struct part *part, const struct value *parts, const char *key);

/* Whether one key selects that column or series. */
bool part_is_selected(const char *key, const char *name, size_t number);

/* As record_find and record_get. */
const struct value *part_find(const struct part *part, enum field_id field);
const struct value *part_get(const struct part *part, enum field_id field);
