#include "client/runner/sources/prometheus_steps.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "protocol/macros.h"
#include "protocol/words.h"

#define HOUR 3600
#define DAY 86400
#define LONGEST (100.0 * 365 * DAY)

/* The nearest of the round spans, such as 30 s and 5 min, that Grafana uses as steps. */
static double steps_round(double seconds) {
	static const struct {
		double below, step;
	} steps[] = {
		{1.5, 1},         {3.5, 2},          {7.5, 5},
		{12.5, 10},       {17.5, 15},        {25, 20},
		{45, 30},         {90, 60},          {210, 120},
		{450, 300},       {750, 600},        {1050, 900},
		{1500, 1200},     {2700, 1800},      {1.5 * HOUR, HOUR},
		{9000, 2 * HOUR}, {16200, 3 * HOUR}, {9 * HOUR, 6 * HOUR},
		{DAY, 12 * HOUR}, {7 * DAY, DAY},    {21 * DAY, 7 * DAY},
	};
	for (size_t i = 0; i < ARRAY_LENGTH(steps); i++) {
		if (seconds < steps[i].below) {
			return steps[i].step;
		}
	}
	return 30 * DAY;
}

struct steps steps_choose(double window, double samples, double least, double scrape_interval) {
	double interval = MAX(steps_round(window / samples), ceil(least));
	return (struct steps){window, interval, MAX(interval + scrape_interval, 4 * scrape_interval)};
}

bool steps_parse(const char *text, double *seconds) {
	static const struct unit units[] = {
		{"ms", 0.001}, {"s", 1},       {"min", 60},     {"m", 60},        {"h", HOUR},
		{"d", DAY},    {"w", 7 * DAY}, {"M", 30 * DAY}, {"y", 365 * DAY}, {0}};
	*seconds = 0;
	for (text = words_skip_space(text); *text; text = words_skip_space(text)) {
		double number;
		if (!number_scan(&text, &number) || number < 0) {
			return false;
		}
		/* The letter case matters here, since 1m is a minute and 1M a month. */
		const struct unit *unit = units;
		while (unit->suffix && strncmp(text, unit->suffix, strlen(unit->suffix)) != 0) {
			unit++;
		}
		text += unit->suffix ? strlen(unit->suffix) : 0;
		*seconds += number * (unit->suffix ? unit->scale : 1);
	}
	return *seconds >= 0.001 && *seconds <= LONGEST;
}

char *steps_format(char text[NUMBER_TEXT_BYTES], double seconds) {
	static const struct unit units[] = {{"h", HOUR}, {"m", 60}, {"s", 1}, {"ms", 0.001}};
	const struct unit *unit = units;
	while (unit->scale >= 1 && fmod(seconds, unit->scale) != 0) {
		unit++;
	}
	bool is_days = seconds > DAY && fmod(seconds, DAY) == 0;
	snprintf(text, NUMBER_TEXT_BYTES, "%.0f%s", seconds / (is_days ? DAY : unit->scale),
	         is_days ? "d" : unit->suffix);
	return text;
}
