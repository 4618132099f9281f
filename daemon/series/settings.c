#include "series/settings.h"

#include <stdio.h>
#include <string.h>

/* A key such as 2 means the series of that name, where there is one, and not the second. */
static size_t number_of(const struct store *store, size_t index, const struct value *parts) {
	char digits[24];
	snprintf(digits, sizeof digits, "%zu", index + 1);
	for (size_t i = parts_find(parts, digits) ? 0 : store->count; i < store->count; i++) {
		if (strcmp(store->series[i]->name, digits) == 0) {
			return 0;
		}
	}
	return index + 1;
}

void settings_init(struct part *part, const struct store *store, size_t index,
                   const struct record *record) {
	const struct series *series = store->series[index];
	const struct value *parts = record_find(record, F_OVERRIDE);
	part_init(part, record, parts, series_title(series),
	          parts ? number_of(store, index, parts) : 0);
	if (*series->set) {
		part_add_fallback(part, parts, series->set);
	}
}

const char *settings_label(const struct part *part, const struct series *series) {
	const struct value *label = part_find(part, F_SERIES_LABEL);
	return label ? value_text(label) : series_title(series);
}

int settings_stack(const struct part *part) {
	const struct value *stack = part_get(part, F_STACK);
	if ((stack->kind == VALUE_BOOLEAN && !stack->boolean) ||
	    !part_get(part, F_SERIES_VISIBLE)->boolean) {
		return STACK_NONE;
	}
	return (part_get(part, F_MIRROR)->boolean ? STACK_MIRRORED : 0) |
	       (part_get(part, F_SERIES_AXIS)->keyword == SIDE_RIGHT ? STACK_ON_RIGHT : 0) |
	       (stack->kind == VALUE_KEYWORD ? STACK_IN_PERCENT : 0);
}

bool settings_holds(const struct part *part, const struct store *store) {
	return store->kind->classify || part_get(part, F_STYLE)->keyword == CHART_STEPS;
}

struct format settings_format(const struct part *part, const struct locale *locale, double wall) {
	struct part own = *part;
	own.base = NULL;
	const struct value *rate = part_find(part, F_RATE);
	bool has_own_unit = part_find(&own, F_AS) || part_find(&own, F_UNIT);
	if (has_own_unit && rate && own.count < PART_MAX_FIELDS) {
		own.given[own.count++] = rate;
	}
	struct format format;
	format_init_part(&format, has_own_unit ? &own : part, locale, wall);
	return format;
}

static struct notation notation_brought(const struct series *series) {
	for (size_t i = series->samples.count; notation_is_bare(&series->notation) && i-- > 0;) {
		if (samples_at(&series->samples, i)->is_percent) {
			return NOTATION_PERCENT;
		}
	}
	return series->notation;
}

struct format settings_shown_format(const struct part *part, const struct store *store,
                                    size_t index, const struct locale *locale, double wall) {
	struct format format = settings_format(part, locale, wall);
	if (format.unit_is_given || store->kind->keeps_cells) {
		return format;
	}
	/* Bare numbers are in the unit of the series whose axis they share. */
	struct notation own = notation_brought(store->series[index]);
	bool borrows = notation_is_bare(&own) && part_get(part, F_SERIES_AXIS)->keyword == SIDE_LEFT;
	return notation_format(borrows ? &store->series[0]->notation : &own, &format);
}
