#include "client/runner/expressions/program.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "client/runner/base/memory.h"
#include "client/runner/expressions/scan.h"
#include "protocol/utf8.h"
#include "protocol/words.h"

/* Compiling takes time by the square of a program's length, and its code has a limit. */
#define FORMULAS_PER_PROGRAM 128
#define MAX_MISTAKES 20

struct distinct {
	char *text;
};

struct compiler {
	struct programs *programs;
	program_mistake_fn *mistake;
	void *owner;
	struct distinct *distinct;
	int mistakes;
	char message[FAULT_MESSAGE_BYTES]; /* The first of the last compilation. */
};

static void append_text(struct buffer *text, char *owned) {
	buffer_append_text(text, owned);
	free(owned);
}

/* A program's input is [INDEX, INPUT, DEFINITIONS, VARIABLES]. */
static char *write_formula(const struct formula *formula) {
	struct buffer start = {0};
	for (size_t i = 0; i < formula->uses.count; i++) {
		const struct line *line = formula->uses.lines[i];
		append_text(&start, text_format(".[%d][\"%s\"] as $%s|", line->kind == LINE_OBJECT ? 3 : 2,
		                                line->name, line->name));
	}
	if (formula->uses_change) {
		buffer_append_text(&start, ".[3].value as $value|.[3].key as $key|");
	}
	/* The line break ends a comment. */
	char *whole = text_format("%.*s.[1]|(%s\n)", (int)start.length, start.length ? start.data : "",
	                          formula->text);
	buffer_finish(&start);
	return whole;
}

static void write_choice(struct buffer *text, const struct compiler *compiler, int first, int end) {
	int middle = (first + end) / 2;
	if (end - first == 1) {
		append_text(text, text_format("def _run:%s;_run", compiler->distinct[first].text));
		return;
	}
	append_text(text, text_format("if .[0]<%d then ", middle));
	write_choice(text, compiler, first, middle);
	buffer_append_text(text, " else ");
	write_choice(text, compiler, middle, end);
	buffer_append_text(text, " end");
}

/* jq goes on to quote the program, which may hold a secret, so only the cause is kept. */
static void keep_message(void *owner, jv message) {
	struct compiler *compiler = owner;
	const char *text = jv_get_kind(message) == JV_KIND_STRING ? jv_string_value(message) : "";
	text += strncmp(text, "jq: error: ", 11) == 0 ? 11 : 0;
	static const char *const endings[] = {" (Unix shell", " at <top-level>", " at line ", "\n"};
	size_t length = strlen(text);
	for (size_t i = 0; i < ARRAY_LENGTH(endings); i++) {
		const char *end = strstr(text, endings[i]);
		length = end ? MIN(length, (size_t)(end - text)) : length;
	}
	if (!*compiler->message) {
		snprintf(compiler->message, sizeof compiler->message, "%.*s", (int)length, text);
		utf8_make_printable(compiler->message);
	}
	jv_free(message);
}

/* Frees the text. NULL on a mistake. */
static jq_state *compile_text(struct compiler *compiler, struct buffer *body) {
	struct buffer text = {0};
	buffer_append(body, "", 1);
	functions_write_used(&text, memory_check(body->failed ? NULL : body->data));
	buffer_append(&text, body->data, body->length);
	jq_state *program = memory_check(text.failed ? NULL : jq_init());
	*compiler->message = '\0';
	jq_set_error_cb(program, keep_message, compiler);
	if (jq_compile(program, text.data)) {
		jq_set_error_cb(program, NULL, NULL);
		functions_attach(&compiler->programs->functions, program);
	} else {
		jq_teardown(&program);
	}
	buffer_finish(&text);
	buffer_finish(body);
	return program;
}

/* For "NAME/ARGUMENTS is not defined". */
static void suggest_function(struct compiler *compiler) {
	char message[sizeof compiler->message];
	memcpy(message, compiler->message, sizeof message);
	char *name = text_format("%.*s", (int)strcspn(message, "/"), message);
	struct buffer text = {0};
	buffer_append_text(&text, "builtins[]|split(\"/\")[0]");
	functions_write_names(&text);
	jq_state *lister = compile_text(compiler, &text);
	struct suggestion suggestion = {.typed = name};
	jv names = jv_array();
	if (lister) {
		jq_start(lister, jv_null(), 0);
	}
	for (jv next; lister && jv_is_valid(next = jq_next(lister));) {
		names = jv_array_append(names, next);
		suggestion_offer(&suggestion, jv_string_value(next));
	}
	bool is_known = suggestion.best && strcmp(suggestion.best, name) == 0;
	snprintf(compiler->message, sizeof compiler->message,
	         is_known ? "%.100s takes another number of arguments"
	                  : "there is no function %.100s%s",
	         name, suggestion_text(&suggestion, ""));
	jv_free(names);
	jq_teardown(&lister);
	free(name);
}

/* On a mistake, halves the range until it has found each formula that has one. */
static jq_state *compile_range(struct compiler *compiler, int first, int end) {
	const struct screen_file *file = compiler->programs->file;
	struct buffer text = {0};
	write_choice(&text, compiler, first, end);
	jq_state *program = compile_text(compiler, &text);
	int before = compiler->mistakes;
	for (int half = 0; !program && end - first > 1 && half < 2 && compiler->mistakes < MAX_MISTAKES;
	     half++) {
		jq_state *part = compile_range(compiler, half ? (first + end) / 2 : first,
		                               half ? end : (first + end) / 2);
		jq_teardown(&part);
	}
	if (!program && compiler->mistakes == before && before < MAX_MISTAKES) {
		if (*compiler->message != '$' && strstr(compiler->message, " is not defined")) {
			suggest_function(compiler);
		}
		compiler->mistakes++;
		for (int i = 0; i < file->formula_count; i++) {
			if (compiler->programs->places[i] == first) {
				compiler->mistake(compiler->owner, file->formulas[i],
				                  *compiler->message ? compiler->message
				                                     : "the expressions are too long");
			}
		}
	}
	return program;
}

static int compare_texts(const void *a, const void *b) {
	return strcmp(((const struct distinct *)a)->text, ((const struct distinct *)b)->text);
}

static void free_text(void *distinct) {
	free(((struct distinct *)distinct)->text);
}

void programs_compile(struct programs *programs, const struct screen_file *file,
                      program_mistake_fn *mistake, void *owner) {
	struct compiler compiler = {programs, mistake, owner,
	                            memory_allocate(file->formula_count * sizeof(struct distinct))};
	programs->file = file;
	programs->places = memory_allocate(file->formula_count * sizeof(int));
	functions_init(&programs->functions, file);
	void *by_text = NULL;
	int count = 0;
	for (int i = 0; i < file->formula_count; i++) {
		struct distinct *next = &compiler.distinct[count];
		next->text = write_formula(file->formulas[i]);
		const struct distinct *first =
			*(struct distinct **)memory_check(tsearch(next, &by_text, compare_texts));
		programs->places[i] = (int)(first - compiler.distinct);
		if (first == next) {
			count++;
		} else {
			free(next->text);
		}
	}
	programs->items = memory_allocate((count / FORMULAS_PER_PROGRAM + 1) * sizeof(jq_state *));
	for (int first = 0; first < count; first += FORMULAS_PER_PROGRAM) {
		programs->items[first / FORMULAS_PER_PROGRAM] =
			compile_range(&compiler, first, MIN(first + FORMULAS_PER_PROGRAM, count));
	}
	tdestroy(by_text, free_text);
	free(compiler.distinct);
	memory_return_free();
}

jq_state *programs_start(struct programs *programs, const struct formula *formula, jv input,
                         jv definitions, jv variables) {
	int place = programs->places[formula->index];
	jq_state *program = programs->items[place / FORMULAS_PER_PROGRAM];
	jq_start(program, JV_ARRAY(jv_number(place), input, definitions, variables), 0);
	return program;
}
