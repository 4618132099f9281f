#include "client/data/feeder.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "client/command/json_text.h"
#include "client/data/progress.h"
#include "client/data/samples.h"
#include "protocol/json_writer.h"
#include "protocol/number.h"
#include "protocol/utf8.h"

#define LINE_BYTES (1 << 20)
#define QUEUE_BYTES (2 << 20)
/* A line that has waited less is sent as new. */
#define LEAST_AGE_SECONDS 0.05
/*
 * In a log, a carriage return redraws the line. But some devices end each line with one, so it does
 * that in a stream that goes on for this long after its first without any newline.
 */
#define UNDECIDED_SECONDS 10

/* Comes before each line of the queue. The line is a C string. */
struct entry {
	double arrival;
	unsigned long line;
	size_t bytes; /* With the NUL. 0 for a line that was too long, or did not fit in memory. */
};

static void start_stream(struct feeder *feeder) {
	feeder->line = 1;
	feeder->after_return = false;
	feeder->returns = feeder->field == F_LINE ? RETURN_UNDECIDED : RETURN_ENDS_LINE;
	feeder->first_return_at = INFINITY;
}

static bool check_command(const struct command *command, enum field_id field, struct fault *fault) {
	const struct op *op = command->op;
	if (!field) {
		return fault_usage(fault, "%s has no value or text to feed", op->name);
	}
	if (!command->given[F_ID]) {
		return fault_usage(fault, "feed needs an id, as in scanout feed %s NAME", op->name);
	}
	if (command->given[field] || command->file || command->given[command_field(op, "values")]) {
		return fault_usage(fault, "feed takes each %s from standard input, and from nowhere else",
		                   fields[field].name);
	}
	return true;
}

/* Takes a valid `age` out of the closed JSON, since the time that a line waits is added to it. */
static void extract_age(struct feeder *feeder) {
	cJSON *json = cJSON_ParseWithLength(feeder->fields.data, feeder->fields.length);
	cJSON *age = cJSON_DetachItemFromObjectCaseSensitive(json, fields[F_AGE].name);
	if (cJSON_IsNumber(age)) {
		feeder->given_age = age->valuedouble;
	} else if (cJSON_IsString(age)) {
		number_parse(age->valuestring, duration_units, &feeder->given_age, NULL);
	}
	char *text = cJSON_PrintUnformatted(json);
	buffer_truncate(&feeder->fields, 0);
	if (text) {
		json_compact(&feeder->fields, text, strlen(text));
	}
	feeder->fields.failed |= !text;
	free(text);
	cJSON_Delete(age);
	cJSON_Delete(json);
}

bool feeder_init(struct feeder *feeder, const struct command *command, struct fault *fault) {
	*feeder = (struct feeder){.field = command_fed_field(command->op)};
	start_stream(feeder);
	if (!check_command(command, feeder->field, fault)) {
		return false;
	}
	struct buffer *json = &feeder->fields;
	json_compact(json, command->json.data, command->json.length);
	json_close(json, '}');
	if (command->json.failed || json->failed) {
		return fault_no_memory(fault);
	}
	/* A fault in the fields would refuse every line. */
	if (!json_check_command(json->data, json->length, fault)) {
		return false;
	}
	if (command->given[F_AGE]) {
		extract_age(feeder);
	}
	if (json->failed) {
		return fault_no_memory(fault);
	}
	buffer_truncate(json, json->length - 1);
	return true;
}

void feeder_finish(struct feeder *feeder) {
	buffer_finish(&feeder->fields);
	buffer_finish(&feeder->json);
	buffer_finish(&feeder->partial);
	buffer_finish(&feeder->queue);
}

static void enqueue(struct feeder *feeder, const char *text, size_t bytes, double now) {
	struct buffer *queue = &feeder->queue;
	if (!buffer_reserve(queue, sizeof(struct entry) + bytes)) {
		buffer_truncate(queue, queue->length);
		bytes = 0;
	}
	buffer_append(queue, &(struct entry){now, feeder->line, bytes}, sizeof(struct entry));
	buffer_append(queue, text, bytes);
}

/* Ends the partial line with a NUL that its length leaves out. NULL without memory. */
static char *partial_text(struct feeder *feeder) {
	struct buffer *partial = &feeder->partial;
	char *end = buffer_reserve(partial, 1);
	if (!end) {
		return NULL;
	}
	*end = '\0';
	if (feeder->field == F_LINE) {
		partial->length = progress_keep_last_step(partial->data);
	}
	return partial->data;
}

static void end_line(struct feeder *feeder, double now) {
	if (!feeder->too_long) {
		struct buffer *partial = &feeder->partial;
		buffer_consume(partial, utf8_bom_bytes(partial->data, partial->length));
		const char *text = partial_text(feeder);
		enqueue(feeder, text ? text : "", text ? partial->length + 1 : 0, now);
	}
	buffer_truncate(&feeder->partial, 0);
	feeder->too_long = false;
	feeder->line++;
}

static void add_character(struct feeder *feeder, char c, double now) {
	if (feeder->partial.length == LINE_BYTES) {
		enqueue(feeder, "", 0, now);
		buffer_truncate(&feeder->partial, 0);
		feeder->too_long = true;
	}
	/* A NUL would cut the text short. As an invalid byte, it is replaced like any other. */
	if (!feeder->too_long) {
		buffer_append(&feeder->partial, c ? &c : "\xff", 1);
	}
}

static void add_return(struct feeder *feeder, double now) {
	/* Only a progress meter starts its output with a return. */
	if (feeder->returns == RETURN_UNDECIDED && !feeder->partial.length) {
		feeder->returns = RETURN_OVERWRITES;
	}
	if (feeder->returns == RETURN_ENDS_LINE) {
		end_line(feeder, now);
		return;
	}
	if (feeder->returns == RETURN_OVERWRITES) {
		partial_text(feeder);
	}
	feeder->first_return_at = MIN(feeder->first_return_at, now);
	add_character(feeder, '\r', now);
}

static void add_newline(struct feeder *feeder, double now) {
	if (feeder->returns != RETURN_ENDS_LINE || !feeder->after_return) {
		feeder->returns = feeder->field == F_LINE ? RETURN_OVERWRITES : RETURN_ENDS_LINE;
		end_line(feeder, now);
	}
}

static void add_byte(struct feeder *feeder, char c, double now) {
	if (c == '\n') {
		add_newline(feeder, now);
	} else if (c == '\r') {
		add_return(feeder, now);
	} else {
		add_character(feeder, c, now);
	}
	feeder->after_return = c == '\r';
}

double feeder_due(const struct feeder *feeder) {
	return feeder->returns == RETURN_UNDECIDED ? feeder->first_return_at + UNDECIDED_SECONDS
	                                           : INFINITY;
}

/* Splits the text that was held back into the lines that its returns end. */
static void decide_returns_end_lines(struct feeder *feeder, double now) {
	struct buffer held = feeder->partial;
	feeder->partial = (struct buffer){0};
	feeder->returns = RETURN_ENDS_LINE;
	for (size_t i = 0; i < held.length; i++) {
		add_byte(feeder, held.data[i], now);
	}
	buffer_finish(&held);
}

void feeder_add(struct feeder *feeder, const char *data, size_t bytes, double now) {
	while (feeder->queue.length - feeder->queue_start > QUEUE_BYTES) {
		feeder_pop(feeder);
	}
	for (size_t i = 0; i < bytes; i++) {
		if (feeder->partial.length == LINE_BYTES && isfinite(feeder_due(feeder))) {
			decide_returns_end_lines(feeder, now);
		}
		add_byte(feeder, data[i], now);
	}
}

void feeder_end(struct feeder *feeder, double now) {
	if (feeder->returns == RETURN_UNDECIDED) {
		decide_returns_end_lines(feeder, now);
	}
	if (feeder->partial.length || feeder->too_long) {
		end_line(feeder, now);
	}
	start_stream(feeder);
}

static void put_value(struct feeder *feeder, const char *text) {
	struct buffer marked = {0};
	if (feeder->field == F_SAMPLE) {
		samples_mark_gaps(&marked, text);
	}
	json_put_string(&feeder->json, fields[feeder->field].name, marked.length ? marked.data : text);
	feeder->json.failed |= marked.failed;
	buffer_finish(&marked);
}

/* Every line carries all the fields, so the object comes back whole after a restart or a clear. */
static bool compose(struct feeder *feeder, const char *text, double waited) {
	struct buffer *json = &feeder->json;
	buffer_truncate(json, 0);
	buffer_append(json, feeder->fields.data, feeder->fields.length);
	if (text) {
		put_value(feeder, text);
	}
	long long milliseconds = waited >= LEAST_AGE_SECONDS ? (long long)(waited * 1e3 + 0.5) : 0;
	double age = feeder->given_age + (double)milliseconds / 1e3;
	if (age > 0) {
		json_put_number(json, fields[F_AGE].name, age);
	}
	json_close(json, '}');
	return !json->failed;
}

bool feeder_fields(struct feeder *feeder) {
	return compose(feeder, NULL, 0);
}

static struct entry oldest_header(const struct feeder *feeder) {
	struct entry header;
	memcpy(&header, feeder->queue.data + feeder->queue_start, sizeof header);
	return header;
}

enum feeder_result feeder_peek(struct feeder *feeder, double now, unsigned long *line,
                               struct fault *fault) {
	if (now >= feeder_due(feeder)) {
		decide_returns_end_lines(feeder, now);
	}
	if (feeder->queue_start == feeder->queue.length) {
		return FEEDER_EMPTY;
	}
	struct entry header = oldest_header(feeder);
	const char *text = feeder->queue.data + feeder->queue_start + sizeof header;
	*line = header.line;
	bool valid = header.bytes
	                 ? compose(feeder, text, now - header.arrival) || fault_no_memory(fault)
	                 : fault_at(fault, 0, "the line is far past the limit of 64 KiB for a text");
	return valid ? FEEDER_COMMAND : FEEDER_BAD_LINE;
}

void feeder_pop(struct feeder *feeder) {
	feeder->queue_start += sizeof(struct entry) + oldest_header(feeder).bytes;
	/* Waiting until half is spent keeps the cost of moving the rest constant for each line. */
	if (feeder->queue_start * 2 >= feeder->queue.length) {
		buffer_consume(&feeder->queue, feeder->queue_start);
		feeder->queue_start = 0;
	}
}
