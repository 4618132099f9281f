#include "client/runner/sources/prometheus_promql.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

size_t promql_advance(struct promql_place *place, const char *text) {
	if (place->in_comment) {
		place->in_comment = *text != '\n';
	} else if (place->quote) {
		if (*text == '\\' && text[1] && text[1] != '$' && place->quote != '`') {
			return 2;
		}
		if (*text == place->quote) {
			*place = (struct promql_place){0};
		}
	} else if (*text == '"' || *text == '\'' || *text == '`') {
		place->quote = *text;
		place->is_pattern = place->last == '~';
		place->is_matcher = place->is_pattern || place->last == '=';
	} else if (*text == '#') {
		place->in_comment = true;
	} else if (!isspace((unsigned char)*text)) {
		place->last = *text;
	}
	return 1;
}

static size_t read_word(const char *text, char *word, size_t bytes) {
	size_t length = strspn(text, NAME_CHARACTERS);
	snprintf(word, bytes, "%.*s", (int)MIN(length, bytes), text);
	return length;
}

bool promql_read_reference(const char *text, struct promql_reference *reference) {
	if (*text != '$') {
		return false;
	}
	bool has_braces = text[1] == '{';
	const char *at = text + 1 + has_braces;
	if (!isalpha((unsigned char)*at) && *at != '_') {
		return false;
	}
	*reference = (struct promql_reference){0};
	at += read_word(at, reference->name, sizeof reference->name);
	if (has_braces && *at == ':') {
		at += 1 + read_word(at + 1, reference->format, sizeof reference->format);
	}
	reference->length = at + has_braces - text;
	return !has_braces || *at == '}';
}

/* The value of a built-in variable as text, or NULL if there is none of that name. */
static const char *builtin_text(char text[NUMBER_TEXT_BYTES], const char *name,
                                const struct steps *steps) {
	static const char *const names[] = {"__range", "__interval", "__rate_interval"};
	const double values[] = {steps->range, steps->interval, steps->rate_interval};
	for (size_t i = 0; i < ARRAY_LENGTH(names); i++) {
		if (strncmp(name, names[i], strlen(names[i])) != 0) {
			continue;
		}
		const char *suffix = name + strlen(names[i]);
		if (!*suffix) {
			return steps_format(text, values[i]);
		}
		if (strcmp(suffix, "_s") == 0 || strcmp(suffix, "_ms") == 0) {
			return number_format(text, round(values[i] * (suffix[1] == 'm' ? 1000 : 1)));
		}
	}
	return NULL;
}

bool promql_is_builtin(const char *name) {
	char text[NUMBER_TEXT_BYTES];
	return builtin_text(text, name, &(struct steps){1, 1, 1});
}

bool promql_each_variable(const char *text, bool (*visit)(void *context, const char *name),
                          void *context) {
	for (const char *at = text; (at = strchr(at, '$')); at += at[1] == '$' ? 2 : 1) {
		struct promql_reference reference;
		if (promql_read_reference(at, &reference) && !promql_is_builtin(reference.name) &&
		    !visit(context, reference.name)) {
			return false;
		}
	}
	return true;
}

/* How the values of a variable are written at one place. */
struct manner {
	char quote;
	bool escapes_pattern;
	bool takes_any_text;   /* Outside a string, too. */
	const char *separator; /* NULL if there must be only one value. */
};

static bool choose_manner(struct manner *manner, const struct promql_place *place,
                          const struct promql_reference *reference, const cJSON *value,
                          struct fault *fault) {
	const char *format = reference->format;
	*manner = (struct manner){.quote = place->quote};
	if (strcmp(format, "raw") == 0 && !cJSON_IsArray(value)) {
		manner->takes_any_text = true;
	} else if (strcmp(format, "csv") == 0 || strcmp(format, "pipe") == 0) {
		manner->separator = *format == 'c' ? "," : "|";
	} else if (*format && strcmp(format, "regex") != 0 && strcmp(format, "raw") != 0) {
		return fault_at(fault, 0, "the format of ${%s:%s} must be raw, regex, pipe or csv",
		                reference->name, format);
	} else if (place->is_pattern || (place->quote && strcmp(format, "regex") == 0)) {
		manner->escapes_pattern = true;
		manner->separator = "|";
	}
	return true;
}

/* A number, a duration, or the name of a metric, a label or a function. */
static bool is_simple(const char *text) {
	const char *end = text;
	double number;
	if (number_scan(&end, &number) && !*end) {
		return true;
	}
	return *text && !text[strspn(text, NAME_CHARACTERS ":")];
}

static void append_escaped(struct buffer *out, const char *text, const struct manner *manner) {
	bool has_escapes = manner->quote && manner->quote != '`';
	for (; *text; text++) {
		if (manner->escapes_pattern && strchr("\\.+*?()|[]{}^$", *text)) {
			buffer_append_text(out, has_escapes ? "\\\\" : "\\");
		}
		if (has_escapes && (*text == manner->quote || *text == '\\' || *text == '\n')) {
			buffer_append_text(out, "\\");
		}
		buffer_append(out, has_escapes && *text == '\n' ? "n" : text, 1);
	}
}

static bool append_one(struct buffer *out, const cJSON *value, const char *name,
                       const struct manner *manner, struct fault *fault) {
	char number[NUMBER_TEXT_BYTES];
	const char *text = cJSON_IsNumber(value) ? number_format(number, value->valuedouble)
	                   : cJSON_IsBool(value) ? (cJSON_IsTrue(value) ? "true" : "false")
	                                         : cJSON_GetStringValue(value);
	if (!text) {
		fault_at(fault, 0, "$%s is not a text or a number, so a query cannot use it", name);
	} else if (manner->quote == '`' && strchr(text, '`')) {
		fault_at(fault, 0, "$%s has a backtick, which a string in backticks cannot hold", name);
	} else if (!manner->quote && !manner->takes_any_text && !is_simple(text)) {
		fault_at(fault, 0,
		         "$%s is outside a string, where it must be a number, a duration or a name, and "
		         "it is \"%.60s\"",
		         name, text);
	} else {
		append_escaped(out, text, manner);
		return true;
	}
	return fault_brief(fault, "a variable does not fit the query");
}

static bool append_value(struct buffer *out, const cJSON *value, const char *name,
                         const struct manner *manner, struct fault *fault) {
	if (!cJSON_IsArray(value)) {
		return append_one(out, value, name, manner, fault);
	}
	bool is_several = value->child->next;
	if (is_several && !manner->separator) {
		fault_at(fault, 0, "$%s has several values, so it can only follow =~ or !~", name);
		return fault_brief(fault, "a variable has several values");
	}
	buffer_append_text(out, is_several && manner->escapes_pattern ? "(" : "");
	for (const cJSON *item = value->child; item; item = item->next) {
		buffer_append_text(out, item == value->child ? "" : manner->separator);
		if (!append_one(out, item, name, manner, fault)) {
			return false;
		}
	}
	buffer_append_text(out, is_several && manner->escapes_pattern ? ")" : "");
	return true;
}

/* `place` is NULL in a text that is no query. */
static enum promql_outcome fill_reference(struct buffer *out, const struct promql_place *place,
                                          const struct promql_reference *reference,
                                          const struct promql_variables *variables,
                                          struct fault *fault) {
	char text[NUMBER_TEXT_BYTES];
	if (builtin_text(text, reference->name, &variables->steps)) {
		buffer_append_text(out, text);
		return PROMQL_READY;
	}
	const cJSON *value = variables->find(variables->context, reference->name);
	if (!value) {
		return PROMQL_WAITING;
	}
	if (cJSON_IsNull(value) || (cJSON_IsArray(value) && !value->child)) {
		fault_at(fault, 0, "$%s has no value", reference->name);
		return PROMQL_NO_VALUE;
	}
	struct manner manner = {.takes_any_text = true, .separator = " + "};
	bool filled = (!place || choose_manner(&manner, place, reference, value, fault)) &&
	              append_value(out, value, reference->name, &manner, fault);
	return filled ? PROMQL_READY : PROMQL_REFUSED;
}

static enum promql_outcome fill(struct buffer *out, const char *text, struct promql_place *place,
                                const struct promql_variables *variables, struct fault *fault) {
	while (*text) {
		struct promql_reference reference;
		if (!(place && place->in_comment) && promql_read_reference(text, &reference)) {
			enum promql_outcome outcome = fill_reference(out, place, &reference, variables, fault);
			if (outcome != PROMQL_READY) {
				return outcome;
			}
			text += reference.length;
			continue;
		}
		text += text[0] == '$' && text[1] == '$';
		size_t length = place ? promql_advance(place, text) : 1;
		buffer_append(out, text, length);
		text += length;
	}
	buffer_append(out, "", 1);
	return !out->failed || fault_no_memory(fault) ? PROMQL_READY : PROMQL_REFUSED;
}

enum promql_outcome promql_fill(struct buffer *out, const char *query,
                                const struct promql_variables *variables, struct fault *fault) {
	return fill(out, query, &(struct promql_place){0}, variables, fault);
}

enum promql_outcome promql_fill_text(struct buffer *out, const char *text,
                                     const struct promql_variables *variables,
                                     struct fault *fault) {
	return fill(out, text, NULL, variables, fault);
}
