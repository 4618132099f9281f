#include "client/runner/formats/feed_time.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "protocol/macros.h"
#include "protocol/quantity.h"

struct written_time {
	long year, month, day, hour, minute, second;
	char offset[16];
	bool has_clock;
};

static bool take_zone(struct written_time *time, const char *word) {
	static const struct {
		const char *name, *offset;
	} zones[] = {{"UT", "Z"},     {"UTC", "Z"},    {"GMT", "Z"},   {"Z", "Z"},     {"EST", "-05"},
	             {"EDT", "-04"},  {"CST", "-06"},  {"CDT", "-05"}, {"MST", "-07"}, {"MDT", "-06"},
	             {"PST", "-08"},  {"PDT", "-07"},  {"BST", "+01"}, {"CET", "+01"}, {"CEST", "+02"},
	             {"EET", "+02"},  {"EEST", "+03"}, {"MSK", "+03"}, {"JST", "+09"}, {"KST", "+09"},
	             {"AEST", "+10"}, {"AEDT", "+11"}};
	const char *sign = strpbrk(word, "+-");
	if (sign) {
		snprintf(time->offset, sizeof time->offset, "%c%s%.5s", *sign,
		         strspn(sign + 1, "0123456789") == 1 ? "0" : "", sign + 1);
		return true;
	}
	for (size_t i = 0; i < ARRAY_LENGTH(zones) && !*time->offset; i++) {
		if (strcasecmp(zones[i].name, word) == 0) {
			snprintf(time->offset, sizeof time->offset, "%s", zones[i].offset);
		}
	}
	return *time->offset;
}

static void take_clock(struct written_time *time, char *word) {
	time->has_clock = true;
	time->hour = strtol(word, &word, 10);
	time->minute = strtol(word + 1, &word, 10);
	time->second = *word == ':' ? strtol(word + 1, &word, 10) : 0;
	take_zone(time, word);
}

/* Before the time of day, any other word is taken for the day of the week, in whatever language. */
static bool take_word(struct written_time *time, char *word) {
	static const char months[] = "janfebmaraprmayjunjulaugsepoctnovdec";
	size_t digits = strspn(word, "0123456789");
	if (digits > 4 || (digits && word[digits] != ':' && time->year && time->day)) {
		return false;
	}
	if (digits && word[digits] == ':') {
		take_clock(time, word);
	} else if (digits && (digits == 4 || time->day)) {
		long year = strtol(word, NULL, 10);
		time->year = year + (digits == 4 ? 0 : year < 70 ? 2000 : 1900);
	} else if (digits) {
		time->day = strtol(word, NULL, 10);
	} else if (strcasecmp(word, "am") == 0 || strcasecmp(word, "pm") == 0) {
		time->hour = time->hour % 12 + (tolower((unsigned char)*word) == 'p' ? 12 : 0);
	} else if (time->has_clock) {
		return take_zone(time, word);
	}
	for (long month = 0; month < 12; month++) {
		time->month = strncasecmp(word, &months[3 * month], 3) == 0 ? month + 1 : time->month;
	}
	return true;
}

bool feed_time_parse(const char *text, double *epoch) {
	char words[96], *rest, iso[160];
	if (quantity_parse_time(text, epoch)) {
		return true;
	}
	struct written_time time = {0};
	snprintf(words, sizeof words, "%s", text);
	for (char *word = strtok_r(words, " ,", &rest); word; word = strtok_r(NULL, " ,", &rest)) {
		if (!take_word(&time, word)) {
			return false;
		}
	}
	snprintf(iso, sizeof iso, "%04ld-%02ld-%02ldT%02ld:%02ld:%02ld%s", time.year, time.month,
	         time.day, time.hour, time.minute, time.second, time.offset);
	return quantity_parse_time(iso, epoch);
}
