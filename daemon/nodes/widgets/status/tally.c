#include "nodes/widgets/status/tally.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "protocol/words.h"

/* The words of systemd, Docker, Kubernetes, ip, ZFS and monitoring plug-ins. */
static const char *const *const usual_words[] = {
	[LOOK_OK] = (const char *const[]){"ok", "up", "active", "running", "healthy", "online", "ready",
                                      "pass", "passed", "success", "succeeded", "completed", NULL},
	[LOOK_WARN] = (const char *const[]){"warn", "warning", "degraded", "slow", "pending",
                                        "starting", "activating", "restarting", NULL},
	[LOOK_CRIT] = (const char *const[]){"crit", "critical", "down", "fail", "failed", "failure",
                                        "error", "unhealthy", "offline", "unreachable", "faulted",
                                        "notready", "crashloopbackoff", NULL},
	[LOOK_OFF] =
		(const char *const[]){"off", "inactive", "stopped", "disabled", "paused", "skipped", NULL},
};

static int find_usual_look(const char *word) {
	for (size_t look = 0; look < ARRAY_LENGTH(usual_words); look++) {
		const char *rest = word;
		if (words_take_any(&rest, usual_words[look]) >= 0 && !*rest) {
			return (int)look;
		}
	}
	return -1;
}

static bool has_rules(const struct format *format) {
	return record_find(format->record, F_MAP) || record_find(format->record, F_WARN) ||
	       record_find(format->record, F_CRIT);
}

void state_show(const struct format *format, const struct value *value, struct shown *shown) {
	/* A state is never a name, so "None" is missing and "12 ms" is a number. */
	struct format own = *format;
	own.reads_quantities = true;
	format_show(&own, value, shown);
	if (shown->has_look || shown->severity == SEVERITY_MISSING) {
		return;
	}
	int look =
		shown->is_word && shown->severity < SEVERITY_WARN ? find_usual_look(shown->text) : -1;
	if (look >= 0) {
		shown_set_look(shown, look);
		shown->unit[0] = '\0';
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

void tallies_count(struct tallies *tallies, const struct format *format,
                   const struct states *states) {
	*tallies = (struct tallies){.redraw_in = INFINITY};
	bool words_fit = true;
	for (size_t i = 0; i < states->count; i++) {
		struct shown shown;
		state_show(format, &states->items[i]->value, &shown);
		const char *name = shown.is_off ? "off" : severity_name(shown.severity);
		add(&tallies->by_severity, name, shown.severity);
		words_fit &= add(&tallies->by_word, shown.is_word ? shown.text : name, shown.severity);
		tallies->redraw_in = fmin(tallies->redraw_in, shown.redraw_in);
	}
	if (!words_fit) {
		tallies->by_word = tallies->by_severity;
	}
}
