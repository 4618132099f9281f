#include "commands/request.h"

#include <strings.h>

#include "base/json_arena.h"
#include "protocol/decode.h"
#include "protocol/encode.h"
#include "protocol/json.h"
#include "protocol/json_writer.h"

/* A batch is refused by its first fault; a few more are worth telling, but not thousands. */
#define MAX_REFUSALS 100
#define KEPT_BYTES 4096

void request_init(struct request *request, struct budget *budget) {
	struct buffer empty = budget_buffer_with_reserve(budget);
	*request = (struct request){.budget = budget,
	                            .records = empty,
	                            .seq = empty,
	                            .results = empty,
	                            .errors = empty,
	                            .warnings = empty};
}

static void reset(struct request *request, size_t keep_bytes) {
	buffer_reset(&request->records, keep_bytes);
	buffer_reset(&request->seq, keep_bytes);
	buffer_reset(&request->results, keep_bytes);
	buffer_reset(&request->errors, keep_bytes);
	buffer_reset(&request->warnings, 0);
	request->batch = request->indexed = request->has_query = request->must_reply =
		request->ran_out = false;
	request->applied = request->error_count = request->first_error_bytes = request->warning_count =
		0;
}

void request_finish(struct request *request) {
	reset(request, 0);
}

void request_reset(struct request *request) {
	reset(request, KEPT_BYTES);
}

static void put_error(struct buffer *out, const char *key, const struct error *error,
                      size_t index) {
	json_open(out, key, '{');
	json_put_string(out, "code", error_code_name(error->code));
	if (*error->field) {
		json_put_string(out, "field", error->field);
	}
	json_put_string(out, "message", error->message);
	if (index != NO_INDEX) {
		json_put_number(out, "index", index);
	}
	json_close(out, '}');
}

void request_add_error(struct request *request, const struct error *error, size_t index) {
	size_t length = request->errors.length;
	if (request->error_count < MAX_REFUSALS || request->batch) {
		put_error(&request->errors, NULL, error, request->indexed ? index : NO_INDEX);
	}
	if (request->errors.failed) {
		buffer_truncate(&request->errors, length); /* `applied` still tells how many failed. */
	}
	if (!length) {
		request->first_error_bytes = request->errors.length;
		request->first_error = *error;
		request->first_error_index = index;
	}
	request->error_count++;
	request->must_reply = true;
}

void request_add_warning(struct request *request, const struct error *warning, size_t index) {
	struct buffer *out = &request->warnings;
	size_t length = out->length;
	if (request->warning_count++ == 0) {
		request->first_warning = *warning;
	}
	if (request->indexed && request->warning_count <= MAX_REFUSALS) {
		json_open(out, NULL, '{');
		json_put_string(out, "message", warning->message);
		json_put_number(out, "index", index);
		json_close(out, '}');
		buffer_truncate(out, out->failed ? length : out->length);
	}
}

static void note_seq(struct request *request, const cJSON *command) {
	const cJSON *seq = cJSON_IsObject(command) ? json_member(command, "seq") : NULL;
	if (seq && !cJSON_IsNull(seq)) {
		struct error ignored; /* Decoding the command reports it. */
		buffer_truncate(&request->seq, 0);
		value_decode(&request->seq, F_SEQ, seq, &ignored);
		request->must_reply = true;
	}
}

static void add_command(struct request *request, const cJSON *json, size_t index) {
	struct error error;
	size_t offset = request->records.length;
	if (!record_decode(&request->records, json, &error)) {
		request->ran_out |= error_is_no_memory(&error);
		request_add_error(request, &error, index);
		note_seq(request, json);
		return;
	}
	const struct record *record = (const struct record *)(request->records.data + offset);
	request->has_query |= record_is(record, OP_IS_QUERY);
	request->must_reply |=
		request->has_query || record_op(record) == OP_PING || record_op(record) == OP_SYNC;
	if (record_find(record, F_SEQ)) {
		note_seq(request, json);
	}
}

static void add_batch(struct request *request, const cJSON *json) {
	request->batch = request->indexed = true;
	size_t index = 0;
	for (const cJSON *item = json->child; item; item = item->next, index++) {
		if (request->error_count < MAX_REFUSALS && !request->ran_out) {
			add_command(request, item, index);
		} else {
			note_seq(request, item);
		}
	}
}

static bool is_declare(const cJSON *json) {
	const char *op = cJSON_IsObject(json) ? json_string(json, "op") : NULL;
	return op && strcasecmp(op, ops[OP_DECLARE].name) == 0 &&
	       cJSON_IsArray(json_member(json, fields[F_COMMANDS].name));
}

/* Its commands are decoded one by one, into the end of its record, so that all faults are found. */
static void add_declare(struct request *request, cJSON *json) {
	struct buffer *out = &request->records;
	const char *name = fields[F_COMMANDS].name;
	cJSON *list = cJSON_DetachItemFromObjectCaseSensitive(json, name), *first = list->child;
	list->child = NULL;
	cJSON_AddItemToObjectCS(json, name, list);
	request->indexed = true;
	add_command(request, json, NO_INDEX);
	if (request->error_count) {
		return;
	}
	size_t empty_list = out->length - sizeof(struct value), index = 0;
	for (const cJSON *item = first; item && !request->ran_out; item = item->next, index++) {
		struct error error;
		if (!record_decode(out, item, &error)) {
			request->ran_out |= error_is_no_memory(&error);
			request_add_error(request, &error, index);
		}
	}
	value_close(out, empty_list);
	value_close(out, 0);
}

void request_parse(struct request *request, const char *line, size_t length) {
	struct json_arena arena;
	json_arena_open(&arena, request->budget);
	struct error error;
	cJSON *json = json_parse(line, length, NULL, &error);
	if (!json) {
		if ((request->ran_out = arena.exhausted)) {
			error_no_memory(&error);
		}
		request_add_error(request, &error, NO_INDEX);
	} else if (cJSON_IsArray(json)) {
		add_batch(request, json);
	} else if (is_declare(json)) {
		add_declare(request, json);
	} else {
		add_command(request, json, NO_INDEX);
	}
	json_arena_close(&arena);
}

void request_open_slot(struct request *request, const struct record *record,
                       const struct error *error) {
	json_open(&request->results, NULL, '{');
	json_put_boolean(&request->results, "ok", !error);
	const struct value *seq = record_find(record, F_SEQ);
	if (seq) {
		value_encode(&request->results, "seq", F_SEQ, seq);
	}
	if (error) {
		put_error(&request->results, "error", error, NO_INDEX);
	}
}

void request_close_slot(struct request *request) {
	json_close(&request->results, '}');
}

/* All of the reply that comes before its results. */
static void put_head(struct buffer *out, const struct request *request) {
	const struct buffer *errors = &request->errors;
	json_open(out, NULL, '{');
	json_put_boolean(out, "ok", !request->error_count);
	if (request->seq.length) {
		value_encode(out, "seq", F_SEQ, (const struct value *)request->seq.data);
	}
	if (request->batch) {
		json_put_number(out, "applied", request->applied);
	}
	json_put_raw(out, "error", errors->data, request->first_error_bytes);
	if (request->indexed && errors->length) {
		json_open(out, "errors", '[');
		json_put_raw(out, NULL, errors->data, errors->length);
		json_close(out, ']');
	}
	if (request->warning_count) {
		json_put_string(out, "warning", request->first_warning.message);
	}
	if (request->warnings.length) {
		json_open(out, "warnings", '[');
		json_put_raw(out, NULL, request->warnings.data, request->warnings.length);
		json_close(out, ']');
	}
}

/* Results can be megabytes, so the rest of the reply is built around them, where they lie. */
static void wrap_results(struct request *request) {
	struct buffer *out = &request->results, head = budget_buffer_with_reserve(request->budget);
	put_head(&head, request);
	buffer_append_text(&head, request->batch ? ",\"results\":[" : ",");
	if (head.failed) {
		out->failed = true;
	} else {
		buffer_prepend(out, head.data, head.length);
	}
	buffer_append_text(out, request->batch ? "]" : "");
	buffer_finish(&head);
}

static void compose_reply(struct request *request) {
	if (request->results.length) {
		wrap_results(request);
	} else {
		put_head(&request->results, request);
	}
	buffer_append_text(&request->results, "}\n");
}

struct buffer *request_reply(struct request *request) {
	compose_reply(request);
	if (request->results.failed) {
		struct error error;
		error_no_memory(&error);
		buffer_finish(&request->results);
		buffer_finish(&request->errors);
		buffer_finish(&request->warnings);
		buffer_reset(&request->seq, BUDGET_RESERVE_BYTES / 4);
		request_add_error(request, &error, NO_INDEX);
		compose_reply(request);
	}
	return &request->results;
}
