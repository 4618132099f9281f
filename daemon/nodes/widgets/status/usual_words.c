#include "nodes/widgets/status/usual_words.h"

#include <ctype.h>
#include <string.h>

#include "protocol/macros.h"
#include "protocol/words.h"

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* From the worst to the best. */
static const struct {
	enum look look;
	const char *const *words;
} kinds[] = {
	{LOOK_CRIT,
     WORDS("crit", "critical", "down", "fail", "failed", "failing", "failure", "error", "fatal",
           "unhealthy", "offline", "unreachable", "faulted", "notready", "crashloopbackoff",
           "imagepullbackoff", "errimagepull", "oomkilled", "evicted", "exited", "dead", "crashed",
           "killed", "firing", "alerting", "timeout", "timed out", "disconnected", "refused",
           "lost", "expired", "unavail")},
	{LOOK_WARN, WORDS("warn", "warning", "degraded", "slow", "pending", "starting", "activating",
                      "deactivating", "restarting", "reloading", "stopping", "terminating",
                      "connecting", "containercreating", "unstable")},
	{LOOK_OFF, WORDS("off", "inactive", "stopped", "disabled", "paused", "skipped", "created",
                     "cancelled", "canceled")},
	{LOOK_OK, WORDS("ok", "up", "active", "running", "healthy", "online", "ready", "pass", "passed",
                    "passing", "success", "succeeded", "completed", "connected", "resolved")},
};

/* In these, a word that is bad elsewhere is how a job or a service ends as it should. */
static const struct {
	const char *start, *word;
	enum look look;
} phrases[] = {
	{"active (exited)", "active", LOOK_OK}, {"inactive (dead)", "inactive", LOOK_OFF},
	{"exited (0)", "stopped", LOOK_OFF},    {"not running", "not running", LOOK_CRIT},
	{"not ready", "not ready", LOOK_CRIT},  {"not ok", "not ok", LOOK_CRIT},
};

/* "Up 2 days" is healthy, but "running out of space" only starts with a healthy word. */
static bool is_harmless_rest(const char *rest) {
	rest = words_skip_space(rest);
	return !*rest || *rest == '(' || isdigit((unsigned char)*rest) ||
	       words_take_any(&rest, WORDS("about", "less than", "since", "for")) >= 0;
}

/* The first of the words that the text holds, unless "no", "not" or "0" comes before it. */
static const char *find_word(const char *text, const char *const *words) {
	while (*text) {
		bool denied = words_take_any(&text, WORDS("no", "not", "0")) >= 0;
		int found = words_take_any(&text, words);
		if (found >= 0 && !denied) {
			return words[found];
		}
		while (found < 0 && isalnum((unsigned char)*text)) {
			text++;
		}
		while (*text && !isalnum((unsigned char)*text)) {
			text++;
		}
	}
	return NULL;
}

const char *usual_words_judge(const char *text, enum look *look) {
	text = words_skip_space(text);
	for (size_t i = 0; i < ARRAY_LENGTH(phrases); i++) {
		if (strncasecmp(text, phrases[i].start, strlen(phrases[i].start)) == 0) {
			*look = phrases[i].look;
			return phrases[i].word;
		}
	}
	const char *first = NULL;
	for (size_t i = 0; !first && i < ARRAY_LENGTH(kinds); i++) {
		const char *rest = text;
		int found = words_take_any(&rest, kinds[i].words);
		first = found >= 0 && is_harmless_rest(rest) ? kinds[i].words[found] : NULL;
		*look = kinds[i].look;
	}
	/* A later word can only make it worse, and only an alarm counts in a text that starts oddly. */
	for (size_t i = 0; first ? kinds[i].look != *look : kinds[i].look != LOOK_OFF; i++) {
		const char *worse = find_word(text, kinds[i].words);
		if (worse) {
			*look = kinds[i].look;
			return worse;
		}
	}
	return first;
}
