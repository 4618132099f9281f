#include "client/runner/screen/feed.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "client/runner/base/memory.h"

#define CONVERSION_SECONDS 120
/* A calendar is expanded from today, so it is read again even if it does not change. */
#define REREAD_SECONDS 86400
/* The most lines that a history takes from one run of a command. */
#define MAX_LINES 1000

struct conversion {
	const struct reading_request *request;
	const struct message *message;
};

static void expect_next(struct feed *feed) {
	const struct source *source = feed->subscriber.source;
	double patience =
		source && !source->resting ? source_patience(source->type, source->settings) : 0;
	timer_start(&feed->patience, patience ? patience : INFINITY);
}

static void lose_patience(void *owner) {
	struct feed *feed = owner;
	feed->overdue = true;
	feed->owner_type->changed(feed->owner, NULL);
}

static void fail(struct feed *feed, const char *brief, const char *detail) {
	if (!feed->failure || strcmp(feed->failure, brief) != 0) {
		feed->owner_type->log(feed->owner, detail);
		text_replace(&feed->failure, brief);
	}
	feed->owner_type->changed(feed->owner, NULL);
}

/* Finishes the reading. */
static void conclude(struct feed *feed, struct reading *reading, bool valid,
                     const struct fault *fault) {
	if (!valid) {
		source_judge(feed->subscriber.source, false);
		fail(feed, fault->brief, fault->message);
	} else {
		if (*reading->warning) {
			feed->owner_type->log(feed->owner, reading->warning);
		}
		if (*reading->warning && feed->is_document) {
			text_replace(&feed->warning, "some entries may be missing");
		}
		text_replace(&feed->failure, NULL);
		feed->has_data = true;
		feed->lost = feed->overdue = false;
		expect_next(feed);
		feed->owner_type->changed(feed->owner, reading);
	}
	reading_finish(reading);
}

static void read_stream(struct feed *feed, const struct reading_request *request) {
	double now = loop_now(feed->sources->loop);
	for (struct stream_message message; stream_peek(&feed->stream, now, &message);
	     stream_pop(&feed->stream)) {
		struct reading reading = {0};
		struct fault fault;
		feed->arrived = feed->born = message.arrival;
		conclude(feed, &reading, reading_from_stream(&reading, request, &message, &fault), &fault);
	}
	timer_start(&feed->stream_timer, stream_due(&feed->stream) - now);
}

static void wake_stream(void *owner) {
	struct feed *feed = owner;
	struct command command = {0};
	struct reading_request request = feed->owner_type->request(feed->owner, &command);
	read_stream(feed, &request);
	command_finish(&command);
}

/* What a command was printing when it failed may be half a number, and goes with the stream. */
static void drop_stream(struct feed *feed) {
	if (feed->has_stream) {
		stream_finish(&feed->stream);
	}
	feed->has_stream = false;
	timer_stop(&feed->stream_timer);
}

static void add_to_stream(struct feed *feed, const struct reading_request *request,
                          const char *bytes, size_t length, bool ends) {
	double now = loop_now(feed->sources->loop);
	if (!feed->has_stream) {
		stream_init(&feed->stream, &request->options,
		            request->command && request->command->op->payload == F_LINES);
		feed->has_stream = true;
	}
	stream_add(&feed->stream, bytes, length, now);
	if (ends) {
		stream_end(&feed->stream, now);
	}
	read_stream(feed, request);
}

/* A command's output with no format is appended to a history line by line, as by `feed`. */
static bool read_output(struct feed *feed, const struct reading_request *request,
                        const struct message *message) {
	const struct op *op = request->command ? request->command->op : NULL;
	bool is_fed = op && (!op->payload || op->payload == F_SAMPLES || op->payload == F_LINES) &&
	              !read_options_first(&request->options);
	const char *start = message->bytes, *end = start + message->length;
	while (end > start && isspace((unsigned char)end[-1])) {
		end--;
	}
	if (end == start && is_fed && op->payload == F_LINES) {
		conclude(feed, &(struct reading){0}, true, NULL); /* A log often has nothing new to say. */
	} else if (end == start) {
		fail(feed, "no output", "no output");
	} else if (is_fed) {
		const char *first = end;
		for (int lines = 0; first && lines < MAX_LINES; lines++) {
			first = memrchr(start, '\n', first - start);
		}
		start = first ? first + 1 : start;
		add_to_stream(feed, request, start, end - start, true);
	}
	return end == start || is_fed;
}

static int convert(const void *data) {
	const struct conversion *conversion = data;
	return reading_print(conversion->request, conversion->message);
}

static void free_kept(struct message *message) {
	if (message) {
		free((char *)message->bytes);
		free((char *)message->path);
		free((char *)message->name);
		free((char *)message->content_type);
		free(message);
	}
}

static void keep_as_next(struct feed *feed, const struct message *message) {
	free_kept(feed->next);
	feed->next = memory_allocate(sizeof *feed->next);
	*feed->next = (struct message){
		message->kind,
		message->bytes
			? memcpy(memory_allocate(message->length + 1), message->bytes, message->length)
			: NULL,
		message->length,
		text_copy(message->path),
		text_copy(message->name),
		text_copy(message->content_type),
		.age_seconds = message->age_seconds,
	};
}

static void read_message(struct feed *feed, const struct reading_request *request,
                         const struct message *message) {
	const struct source *source = feed->subscriber.source;
	if (json_member(source->settings, "task")) {
		conclude(feed, &(struct reading){0}, true, NULL);
	} else if (message->kind == MESSAGE_PIECE) {
		add_to_stream(feed, request, message->bytes, message->length, !message->length);
	} else if (json_member(source->settings, "exec") && read_output(feed, request, message)) {
		return;
	} else if (reading_is_slow(request, message)) {
		feed->sources->busy++;
		process_start(&feed->converter,
		              &(struct process_options){.function = convert,
		                                        .data = &(struct conversion){request, message},
		                                        .label = source->label,
		                                        .timeout_seconds = CONVERSION_SECONDS,
		                                        .output_limit = LIMIT_LINE_BYTES});
	} else {
		struct reading reading = {0};
		struct fault fault;
		conclude(feed, &reading, reading_from_message(&reading, request, message, &fault), &fault);
	}
}

static void take_message(void *owner, const struct message *message) {
	struct feed *feed = owner;
	if ((message->repeated && feed->has_data) || (message->unchanged && !feed->has_data)) {
		return;
	}
	if (process_is_running(&feed->converter)) {
		if (message->bytes || message->path) {
			keep_as_next(feed, message);
		}
		return;
	}
	feed->kind = message->kind == MESSAGE_PIECE ? MESSAGE_LIVE : message->kind;
	feed->was_repeated = message->repeated;
	if (message->kind != MESSAGE_PIECE) {
		feed->arrived = loop_now(feed->sources->loop);
		feed->born = feed->arrived - message->age_seconds;
	}
	if (!message->unchanged) {
		text_replace(&feed->warning, message->warning);
	}
	struct command command = {0};
	struct reading_request request = feed->owner_type->request(feed->owner, &command);
	feed->is_document = reading_is_document(&request, message);
	if (feed->is_document && !feed->sources->once) {
		timer_start(&feed->rereading, REREAD_SECONDS);
	}
	read_message(feed, &request, message);
	command_finish(&command);
}

static void end_conversion(void *owner, const char *failure) {
	struct feed *feed = owner;
	struct reading reading = {0};
	struct fault fault;
	bool valid = failure ? fault_at(&fault, 0, "reading it failed: %s", failure)
	                     : reading_from_printed(&reading, &feed->converter.output, &fault);
	buffer_finish(&feed->converter.output);
	feed->sources->busy--;
	conclude(feed, &reading, valid, &fault);
	struct message *next = feed->next;
	feed->next = NULL;
	if (next) {
		take_message(feed, next);
		free_kept(next);
	}
}

static void take_change(void *owner) {
	struct feed *feed = owner;
	const struct source *source = feed->subscriber.source;
	if (source->failure) {
		drop_stream(feed);
		feed->lost |= !source->every_seconds;
		fail(feed, source->failure, source->failure);
	} else {
		text_replace(&feed->failure, NULL);
		expect_next(feed);
		feed->owner_type->changed(feed->owner, NULL);
	}
}

static void reread(void *owner) {
	source_refresh(((struct feed *)owner)->subscriber.source);
}

void feed_init(struct feed *feed, struct sources *sources, const struct feed_owner *owner_type,
               void *owner) {
	*feed = (struct feed){sources, owner_type, owner, {take_message, take_change, feed}};
	process_init(&feed->converter, sources->loop, end_conversion, feed);
	timer_init(&feed->patience, sources->loop, lose_patience, feed);
	timer_init(&feed->rereading, sources->loop, reread, feed);
	timer_init(&feed->stream_timer, sources->loop, wake_stream, feed);
}

bool feed_close(struct feed *feed, const char *failure) {
	bool had_data = feed->has_data;
	source_unsubscribe(&feed->subscriber);
	drop_stream(feed);
	free_kept(feed->next);
	feed->next = NULL;
	feed->sources->busy -= process_is_running(&feed->converter);
	process_finish(&feed->converter);
	process_init(&feed->converter, feed->sources->loop, end_conversion, feed);
	timer_stop(&feed->patience);
	timer_stop(&feed->rereading);
	text_replace(&feed->failure, failure);
	text_replace(&feed->warning, NULL);
	feed->has_data = feed->overdue = false;
	feed->lost = failure;
	return had_data;
}

void feed_finish(struct feed *feed) {
	feed_close(feed, NULL);
	process_finish(&feed->converter);
	timer_finish(&feed->patience);
	timer_finish(&feed->rereading);
	timer_finish(&feed->stream_timer);
}

/* A new interval or password is another source, but what the old one gave is still good. */
static bool is_same_place(const cJSON *a, const cJSON *b) {
	static const char *const names[] = {"exec", "file", "url", "queries", "variables"};
	for (size_t i = 0; i < ARRAY_LENGTH(names); i++) {
		const cJSON *first = json_member(a, names[i]), *second = json_member(b, names[i]);
		if ((first || second) && !cJSON_Compare(first, second, true)) {
			return false;
		}
	}
	return true;
}

bool feed_open(struct feed *feed, const struct source_type *type, cJSON *settings,
               const char *label) {
	struct source *source = feed->subscriber.source;
	if (source && source->type == type && cJSON_Compare(source->settings, settings, true)) {
		text_replace(&source->label, label);
		cJSON_Delete(settings);
		return false;
	}
	bool is_void = !(source && is_same_place(source->settings, settings)) && feed_close(feed, NULL);
	source_unsubscribe(&feed->subscriber);
	drop_stream(feed);
	source_subscribe(feed->sources, &feed->subscriber, type, settings, label);
	source = feed->subscriber.source;
	text_replace(&feed->failure, source->failure);
	feed->lost |= source->failure && !source->every_seconds;
	expect_next(feed);
	return is_void;
}
