#include "client/data/options.h"

#include <iconv.h>
#include <stdint.h>
#include <string.h>

#include "client/command/usage.h"
#include "client/data/parser.h"
#include "client/data/times.h"
#include "protocol/limits.h"
#include "protocol/number.h"
#include "protocol/words.h"

const char **read_options_find(struct read_options *options, const char *name) {
	const char **members[READ_OPTION_COUNT] = {
		&options->format,   &options->separator, &options->skip,  &options->pick, &options->by,
		&options->encoding, &options->timezone,  &options->since, &options->until};
	for (int i = 0; i < READ_OPTION_COUNT; i++) {
		if (strcmp(read_option_list[i].name, name) == 0) {
			return members[i];
		}
	}
	return NULL;
}

const char *read_options_first(const struct read_options *options) {
	struct read_options copy = *options;
	for (int i = 0; i < READ_OPTION_COUNT; i++) {
		if (*read_options_find(&copy, read_option_list[i].name)) {
			return read_option_list[i].name;
		}
	}
	return NULL;
}

bool read_options_separator(const struct read_options *options, char *separator,
                            struct fault *fault) {
	const char *text = options->separator;
	if (!text) {
		return true;
	}
	bool tab = words_equal(text, "tab") || strcmp(text, "\\t") == 0;
	*separator = tab ? '\t' : *text;
	return tab || (*text && !text[1] && !(*text & 0x80) && !strchr("\"\r\n", *text)) ||
	       fault_usage(fault, "separator must be one ASCII character or tab, got \"%.40s\"", text);
}

bool read_options_skip(const struct read_options *options, unsigned long *lines,
                       struct fault *fault) {
	double count;
	if (!options->skip) {
		return true;
	}
	if (!number_parse(options->skip, NULL, &count, NULL) || count < 0 || count > LIMIT_LINE_BYTES ||
	    count != (long)count) {
		return fault_usage(fault, "skip must be a number of lines, got \"%.40s\"", options->skip);
	}
	*lines = (unsigned long)count;
	return true;
}

/* `direction` is -1 for a duration that counts back from now, and 1 for one that counts on. */
static bool parse_bound(const char *name, const char *text, double now, int direction, double *time,
                        struct fault *fault) {
	double seconds;
	if (!text || (time_parse(text, time) && *time >= TIME_LEAST_EPOCH) || time_is_written(text)) {
		return true;
	}
	if (words_equal(text, "now")) {
		seconds = 0;
	} else if (!number_parse(text, duration_units, &seconds, NULL) || seconds > TIME_LEAST_EPOCH ||
	           seconds < -TIME_LEAST_EPOCH) {
		return fault_usage(
			fault, "%s must be a date such as 2026-01-15 or a duration such as 7d, got \"%.40s\"",
			name, text);
	}
	*time = now + (seconds < 0 ? seconds : direction * seconds);
	return true;
}

bool read_options_period(const struct read_options *options, double now, double *since,
                         double *until, struct fault *fault) {
	return parse_bound("since", options->since, now, -1, since, fault) &&
	       parse_bound("until", options->until, now, 1, until, fault);
}

static bool check_format(const struct read_options *options, struct fault *fault) {
	const struct parser *parser = options->format ? parser_find(options->format) : NULL;
	if (options->format && !parser) {
		char names[128];
		parser_list_names(names, sizeof names);
		return fault_usage(fault, "format must be %s, got \"%.40s\"", names, options->format);
	}
	return !parser || !options->separator || parser->parse == csv_parse ||
	       parser->parse == tsv_parse || fault_usage(fault, "separator goes with format=csv");
}

static bool check_encoding(const char *name, struct fault *fault) {
	iconv_t converter = iconv_open("UTF-8", name);
	if ((intptr_t)converter == -1) {
		return fault_usage(fault, "unknown encoding \"%.40s\": iconv -l lists them", name);
	}
	iconv_close(converter);
	return true;
}

bool read_options_check(const struct read_options *options, struct fault *fault) {
	return check_format(options, fault) && read_options_separator(options, &(char){0}, fault) &&
	       read_options_skip(options, &(unsigned long){0}, fault) &&
	       read_options_period(options, 0, &(double){0}, &(double){0}, fault) &&
	       (!options->encoding || check_encoding(options->encoding, fault)) &&
	       (!options->timezone || zone_exists(options->timezone) ||
	        fault_usage(fault, "unknown timezone \"%.40s\": give a name such as Europe/Paris",
	                    options->timezone));
}
