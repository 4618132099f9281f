#include "nodes/widgets/status/tally.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "nodes/widgets/status/usual_words.h"
#include "protocol/words.h"

static bool has_rules(const struct format *format) {
	return part_find(&format->part, F_MAP) || part_find(&format->part, F_WARN) ||
	       part_find(&format->part, F_CRIT);
}

void state_show(const struct format *format, const struct value *value, struct shown *shown) {
	/* A state is never a name, so "None" is missing and "12 ms" is a number. */
	struct format own = *format;
	own.reads_quantities = true;
	format_show(&own, value, shown);
	if (shown->has_look || shown->severity == SEVERITY_MISSING) {
		return;
	}
	enum look look;
	const char *word = shown->is_word && shown->severity < SEVERITY_WARN
	                       ? usual_words_judge(shown->text, &look)
	                       : NULL;
	if (word) {
		shown_set_look(shown, look);
		shown->unit[0] = '\0';
		/* "Up 2 days" and "Up 3 hours" are counted together. */
		if (!words_equal(shown->text, word)) {
			snprintf(shown->text, sizeof shown->text, "%s", word);
		}
	} else if (!has_rules(format)) {
		shown->severity = SEVERITY_UNKNOWN;
	}
}

bool state_is_unknown(const struct format *format, const struct value *value) {
	struct shown shown;
	state_show(format, value, &shown);
	return shown.severity == SEVERITY_UNKNOWN;
}

/* False if the tally has no room for it. */
static bool add(struct tally *tally, const char *word, enum severity severity) {
	size_t i = 0;
	for (; i < tally->count && tally->kinds[i].severity >= severity; i++) {
		if (tally->kinds[i].severity == severity && strcasecmp(tally->kinds[i].word, word) == 0) {
			tally->kinds[i].count++;
			return true;
		}
	}
	if (tally->count == TALLY_MAX_KINDS || strlen(word) >= TALLY_WORD_BYTES) {
		return false;
	}
	memmove(tally->kinds + i + 1, tally->kinds + i, (tally->count++ - i) * sizeof *tally->kinds);
	tally->kinds[i] = (struct tally_kind){.severity = severity, .count = 1};
	memcpy(tally->kinds[i].word, word, strlen(word) + 1);
	return true;
}

void tallies_add(struct tallies *tallies, const struct shown *shown) {
	const char *name = shown->is_off ? "off" : severity_name(shown->severity);
	add(&tallies->by_severity, name, shown->severity);
	tallies->has_too_many_words |=
		!add(&tallies->by_word, shown->is_word ? shown->text : name, shown->severity);
}

void tallies_end(struct tallies *tallies) {
	if (tallies->has_too_many_words) {
		tallies->by_word = tallies->by_severity;
	}
}

void tallies_count(struct tallies *tallies, const struct roster *roster) {
	*tallies = (struct tallies){.redraw_in = INFINITY};
	for (size_t i = 0; i < roster->count; i++) {
		struct shown shown;
		roster_show(roster, i, &shown);
		tallies_add(tallies, &shown);
		tallies->redraw_in = fmin(tallies->redraw_in, shown.redraw_in);
	}
	tallies_end(tallies);
}
