#include "format/locale.h"

#include <ctype.h>
#include <langinfo.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "format/translation.h"
#include "protocol/limits.h"

#define DIGITS "0123456789"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

static const struct locale english = {0, ".", ",", "\3"};

/* "de-de" and "de_DE.utf8" are both "de_DE.UTF-8", since all text here is UTF-8. */
static void normalize_name(char *out, size_t bytes, const char *name) {
	size_t length = strcspn(name, ".@");
	const char *modifier = strchr(name, '@');
	snprintf(out, bytes, "%.*s.UTF-8%s", (int)length, name, modifier ? modifier : "");
	bool in_country = false;
	for (char *at = out; *at != '.'; at++) {
		in_country = in_country || *at == '-' || *at == '_';
		int letter = (unsigned char)*at;
		*at = (char)(letter == '-' ? '_' : in_country ? toupper(letter) : tolower(letter));
	}
}

static void read_marks(struct locale *locale) {
	locale_t previous = uselocale(locale->handle);
	const struct lconv *marks = localeconv();
	snprintf(locale->decimal_mark, sizeof locale->decimal_mark, "%s", marks->decimal_point);
	snprintf(locale->group_mark, sizeof locale->group_mark, "%s", marks->thousands_sep);
	snprintf(locale->group_sizes, sizeof locale->group_sizes, "%s", marks->grouping);
	uselocale(previous);
}

/* A locale has a format for a date in digits, but none for one with the names of day and month. */
static void choose_date_formats(struct locale *locale, const char *name) {
	static const struct {
		const char *languages, *long_date, *short_date;
	} styles[] = {
		{" de_ sl_ et_ ", "%A, %-d. %B", "%a %-d. %b"},
		{" cs_ da_ fi_ hr_ is_ lv_ nb_ nn_ sk_ sr_ ", "%A %-d. %B", "%a %-d. %b"},
		{" es_ pt_ ", "%A, %-d de %B", "%a %-d %b"},
		{" hu_ ", "%B %-d., %A", "%b %-d., %a"},
		{" ja_ zh_ ", "%-m月%-d日 %A", "%-m月%-d日 %a"},
		{" ko_ ", "%-m월 %-d일 %A", "%-m월 %-d일 %a"},
	};
	char language[sizeof " de_"];
	snprintf(language, sizeof language, " %.3s", name);
	for (size_t i = 0; i < ARRAY_LENGTH(styles); i++) {
		if (strstr(styles[i].languages, language)) {
			locale->long_date = styles[i].long_date;
			locale->short_date = styles[i].short_date;
			return;
		}
	}
	if (strncmp(nl_langinfo_l(D_FMT, locale->handle), "%m", 2) == 0) {
		locale->long_date = "%A, %B %-d";
		locale->short_date = "%a, %b %-d";
	}
}

static void read_week_and_hours(struct locale *locale) {
	const char *time = nl_langinfo_l(T_FMT, locale->handle);
	locale->has_am_pm = strstr(time, "%r") || strstr(time, "%I") || strstr(time, "%l");
#ifdef __GLIBC__
	/* The first weekday counts from 1 at a date, which comes as a number in a pointer's place. */
	union {
		const char *text;
		unsigned number;
	} origin = {nl_langinfo_l(_NL_TIME_WEEK_1STDAY, locale->handle)};
	bool from_monday = origin.number == 19971201;
	locale->first_weekday =
		(*nl_langinfo_l(_NL_TIME_FIRST_WEEKDAY, locale->handle) + 5 + from_monday) % 7;
#endif
}

const char *locale_date_format(const struct locale *locale, bool brief) {
	if (locale && locale->long_date) {
		return brief ? locale->short_date : locale->long_date;
	}
	return brief ? "%a %-d %b" : "%A %-d %B";
}

bool locale_init(struct locale *locale, const char *name, struct error *error) {
	*locale = (struct locale){0};
	if (!name || strcasecmp(name, "POSIX") == 0 ||
	    (toupper((unsigned char)name[0]) == 'C' && (!name[1] || name[1] == '.'))) {
		return true;
	}
	/* newlocale would open a name with a slash as a path. */
	if (!isalpha((unsigned char)*name) || name[strspn(name, LETTERS DIGITS "_-.@")] ||
	    strlen(name) > LIMIT_NAME_BYTES) {
		return error_set(error, ERROR_BAD_VALUE, "locale",
		                 "locale must be a name such as de_DE, got \"%.40s\"", name);
	}
	char full[LIMIT_NAME_BYTES + sizeof ".UTF-8"];
	normalize_name(full, sizeof full, name);
	locale->handle = newlocale(LC_CTYPE_MASK | LC_NUMERIC_MASK | LC_TIME_MASK, full, 0);
	if (!locale->handle) {
		return error_set(error, ERROR_NOT_FOUND, "locale",
		                 "locale %.40s is not installed; `locale -a` lists those that are. On "
		                 "Debian, choose it in `sudo dpkg-reconfigure locales` or install "
		                 "locales-all, and restart scanoutd",
		                 full);
	}
	read_marks(locale);
	choose_date_formats(locale, full);
	read_week_and_hours(locale);
	locale->language = translation_find_language(full);
	locale->is_foreign = strncmp(full, "en_", 3) != 0;
	return true;
}

void locale_finish(struct locale *locale) {
	if (locale->handle) {
		freelocale(locale->handle);
	}
	*locale = (struct locale){0};
}

/* Whether a group mark stands before the last `digits` digits. */
static bool starts_group(const struct locale *locale, size_t digits) {
	size_t total = 0;
	for (const char *size = locale->group_sizes; *size > 0 && *size != CHAR_MAX && total < digits;
	     size += size[1] != 0) {
		total += *size;
	}
	return total == digits;
}

void locale_write_number(const struct locale *locale, char *out, size_t bytes, const char *number) {
	locale = locale && locale->handle ? locale : &english;
	size_t length = snprintf(out, bytes, "%s", *number == '-' ? "−" : "");
	number += *number == '-';
	size_t whole = strspn(number, DIGITS);
	for (size_t i = 0; number[i]; i++) {
		bool grouped = whole > 4 && i > 0 && i < whole && starts_group(locale, whole - i);
		const char *mark = number[i] == '.' ? locale->decimal_mark
		                   : grouped        ? locale->group_mark
		                                    : "";
		if (length + strlen(mark) + 1 >= bytes) {
			break;
		}
		length = stpcpy(out + length, mark) - out;
		if (number[i] != '.') {
			out[length++] = number[i];
		}
	}
	out[length] = '\0';
}
