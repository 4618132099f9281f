#include "client/runner/grafana/template.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "client/runner/grafana/data_source.h"
#include "client/runner/grafana/variables.h"
#include "client/runner/sources/prometheus_promql.h"

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

/* A use of a variable. It is one of the dashboard's, or else a built-in one, or else unknown. */
struct use {
	struct promql_reference reference;
	struct variable *variable;
	const char *builtin;
};

static bool read_reference(const char *text, struct promql_reference *reference) {
	const char *close = strncmp(text, "[[", 2) == 0 ? "]]" : strncmp(text, "${", 2) == 0 ? "}" : "";
	if (!*close && *text != '$') {
		return false;
	}
	const char *at = text + (*close ? 2 : 1);
	int length = (int)strspn(at, *close ? NAME_CHARACTERS "-." : NAME_CHARACTERS);
	*reference = (struct promql_reference){0};
	snprintf(reference->name, sizeof reference->name, "%.*s", length, at);
	at += length;
	if (*close && *at == ':') {
		length = (int)strspn(++at, NAME_CHARACTERS ":");
		snprintf(reference->format, sizeof reference->format, "%.*s", length, at);
		at += length;
	}
	reference->length = at + strlen(close) - text;
	return *reference->name && strncmp(at, close, strlen(close)) == 0;
}

static bool read_use(struct importer *importer, const char *text, struct use *use) {
	*use = (struct use){0};
	if (!read_reference(text, &use->reference)) {
		return false;
	}
	const char *name = use->reference.name;
	if ((use->variable = variable_find(importer, name))) {
		if (!variable_require(importer, use->variable)) {
			importer_refuse(importer, "the variable %s", name);
		}
		use->builtin = use->variable->builtin;
	} else if (promql_is_builtin(name)) {
		use->builtin = importer_format(importer, "%s", name);
	} else if (strcmp(name, "interval") == 0) {
		use->builtin = "__interval"; /* This was its name before Grafana 4. */
	}
	return use->variable || use->builtin;
}

static const char *use_name(const struct use *use) {
	const struct variable *variable = use->variable;
	return use->builtin || !variable ? use->builtin : variable->copy ?: variable->name;
}

static void append_use(struct buffer *out, const struct use *use, const char *format,
                       const char *next) {
	if (use->variable && use->variable->literal) {
		buffer_append_text(out, use->variable->literal);
		return;
	}
	bool has_braces = *format || (*next && strchr(NAME_CHARACTERS "$[", *next));
	buffer_append_text(out, has_braces ? "${" : "$");
	buffer_append_text(out, use_name(use));
	buffer_append_text(out, *format ? ":" : "");
	buffer_append_text(out, format);
	buffer_append_text(out, has_braces ? "}" : "");
}

/* A dollar sign that starts no variable is doubled wherever it might seem to start one. */
static void append_literal(struct buffer *out, const char *text, size_t length) {
	bool is_doubled =
		*text == '$' && text[1] && (isalpha((unsigned char)text[1]) || strchr("_{$[", text[1]));
	buffer_append_text(out, is_doubled ? "$" : "");
	buffer_append(out, text, length);
}

/*
 * Grafana escapes a variable as a regular expression if it may have several values, wherever it
 * stands, and never escapes the value of "All". A screen file goes by the place, unless told.
 */
static const char *query_format(struct importer *importer, const struct use *use,
                                const struct promql_place *place) {
	const char *format = use->reference.format;
	if (use->builtin) {
		return "";
	}
	if (*variable_all_value(use->variable) && !use->variable->copy &&
	    is_one_of(*format ? format : "regex", "regex pipe")) {
		return place->is_matcher && !place->is_pattern ? "" : "raw";
	}
	if (is_one_of(format, "raw regex pipe csv")) {
		return importer_format(importer, "%s", format);
	}
	if (*format && !is_one_of(format, "text value")) {
		importer_refuse(importer, "the format %s of a variable", format);
	}
	if (variable_is_multiple(use->variable)) {
		return place->quote && !place->is_matcher ? "regex" : "";
	}
	bool may_be_promql =
		!place->quote && !is_one_of(text_at(use->variable->json, "type"), "query interval");
	return place->is_pattern || may_be_promql ? "raw" : "";
}

/* Grafana cannot look a variable up by its own value, and uses what was saved. */
static bool append_own_value(struct importer *importer, struct buffer *out, const char **query,
                             const struct promql_place *place) {
	struct promql_reference reference;
	const struct variable *variable =
		read_reference(*query, &reference) ? variable_find(importer, reference.name) : NULL;
	if (!variable || variable->state != VARIABLE_BEING_WRITTEN || !place->is_pattern) {
		return false;
	}
	buffer_append_text(out, ".*");
	*query += reference.length;
	return true;
}

static void check_literal(struct importer *importer, const char *text,
                          const struct promql_place *place) {
	struct promql_reference reference;
	/* In other strings it may be a group of label_replace(), which Grafana leaves alone too. */
	if (*text == '$' && read_reference(text, &reference) &&
	    (!place->quote || strncmp(reference.name, "__", 2) == 0 ||
	     input_find(importer, reference.name))) {
		importer_refuse(importer, "the variable %s", reference.name);
	}
}

const char *template_query(struct importer *importer, const char *query) {
	struct buffer out = {0};
	struct promql_place place = {0};
	bool needs_space = false;
	while (*query) {
		if (!place.quote && (place.in_comment || *query == '#' || isspace((unsigned char)*query))) {
			needs_space = out.length;
			query += promql_advance(&place, query);
			continue;
		}
		buffer_append_text(&out, needs_space ? " " : "");
		needs_space = false;
		struct use use;
		if (append_own_value(importer, &out, &query, &place)) {
			continue;
		}
		if (read_use(importer, query, &use)) {
			query += use.reference.length;
			append_use(&out, &use, query_format(importer, &use, &place), query);
			continue;
		}
		check_literal(importer, query, &place);
		size_t length = promql_advance(&place, query);
		append_literal(&out, query, length);
		query += length;
	}
	const char *text = importer_keep(importer, &out);
	return importer->refusal ? NULL : text;
}

const char *template_setting(struct importer *importer, const char *text) {
	struct buffer out = {0};
	while (*text) {
		struct use use;
		if (read_use(importer, text, &use)) {
			text += use.reference.length;
			append_use(&out, &use, "", text);
		} else {
			append_literal(&out, text++, 1);
		}
	}
	return importer_keep(importer, &out);
}

static const char *interpolation(struct importer *importer, const struct use *use, bool is_regex) {
	const struct variable *variable = use->variable;
	bool is_several = variable_is_multiple(variable) && !variable->copy;
	const char *filter = !is_several ? "" : is_regex ? " | alternatives" : " | caption";
	return variable->literal ?: importer_format(importer, "\\($%s%s)", use_name(use), filter);
}

const char *template_expression(struct importer *importer, const char *text, bool is_regex) {
	struct buffer out = {0};
	bool has_variable = false;
	buffer_append_text(&out, "\"");
	while (*text) {
		struct use use;
		if (!read_use(importer, text, &use)) {
			jq_escape(&out, text++, 1);
			continue;
		}
		if (!use.builtin) {
			buffer_append_text(&out, interpolation(importer, &use, is_regex));
		} else if (strcmp(use.builtin, "__range") == 0) {
			buffer_append_text(&out, importer->window);
		} else {
			buffer_append_text(&out, "step");
		}
		has_variable = true;
		text += use.reference.length;
	}
	buffer_append_text(&out, "\"");
	const char *expression = importer_keep(importer, &out);
	return has_variable ? expression : NULL;
}

const char *template_strip(struct importer *importer, const char *text) {
	struct buffer out = {0};
	while (*text) {
		struct promql_reference reference;
		if (read_reference(text, &reference) && variable_find(importer, reference.name)) {
			text += reference.length;
		} else {
			bool is_spare = *text == ' ' && (!out.length || out.data[out.length - 1] == ' ');
			buffer_append(&out, text++, !is_spare);
		}
	}
	while (out.length && strchr(" :-", out.data[out.length - 1])) {
		out.length--;
	}
	return importer_keep(importer, &out);
}

void line_set_template(struct line *line, const char *field, const char *text) {
	struct importer *importer = line->importer;
	const char *refusal = importer->refusal;
	importer->refusal = NULL;
	const char *expression = template_expression(importer, text, false);
	/* A title is no reason to give up a panel, so a variable with no value stays as it is written.
	 */
	if (expression && !importer->refusal) {
		line_put(line, WORD_EXPRESSION, NULL, field, expression);
	} else if (strchr(text, '\n')) {
		line_put(line, WORD_JSON, NULL, field, jq_string(importer, text));
	} else {
		line_set(line, field, text);
	}
	importer->refusal = refusal;
}
