/* When an agenda asks to be drawn again. */

#include <string.h>

#include "check.h"
#include "nodes/widgets/agenda/upcoming.h"
#include "protocol/decode.h"
#include "protocol/json_writer.h"

#define START 1774000000 /* 20 March 2026. */
#define SPAN (300 * 86400)
#define TEXT_BYTES 4096

static void put_time(struct buffer *out, const char *format, time_t moment) {
	char text[32];
	strftime(text, sizeof text, format, gmtime_r(&moment, &(struct tm){0}));
	json_put_string(out, NULL, text);
}

static void decode_random_agenda(struct buffer *record, uint64_t *seed, int count) {
	static const int lengths[] = {0, 1800, 5 * 3600, 86400, 4 * 86400};
	struct buffer text = {0};
	json_open(&text, NULL, '{');
	json_put_string(&text, "op", "agenda");
	json_put_string(&text, "id", "a");
	json_open(&text, "rows", '[');
	for (int i = 0; i < count; i++) {
		const char *format = random_int(seed, 0, 2) ? "%FT%TZ" : "%F";
		time_t start = START / 1800 * 1800 + 1800 * random_int(seed, 0, SPAN / 1800);
		json_open(&text, NULL, '[');
		put_time(&text, format, start);
		put_time(&text, format, start + lengths[random_int(seed, 0, ARRAY_LENGTH(lengths) - 1)]);
		json_put_number(&text, NULL, i);
		json_close(&text, ']');
	}
	json_close(&text, ']');
	json_close(&text, '}');
	struct error error;
	cJSON *json = json_parse(text.data, text.length, NULL, &error);
	CHECK_THAT(json && record_decode(record, json, &error), "%s", error.message);
	cJSON_Delete(json);
	buffer_finish(&text);
}

/* Writes all that a tile with room for five entries says. Returns the seconds until it changes. */
static double write_all(struct draw_context *context, double wall, char out[TEXT_BYTES]) {
	struct upcoming upcoming;
	context->wall = wall;
	context->redraw_in = INFINITY;
	upcoming_find(&upcoming, context);
	size_t shown = MIN(upcoming.count, 5);
	out += sprintf(out, "%zu more", upcoming_count_rest(&upcoming, shown));
	for (size_t i = 0; i < shown; i++) {
		struct entry_text text;
		upcoming_write(&upcoming, i, &text);
		out += sprintf(out, "|%s,%s,%s,%s", text.day, text.time, text.title, text.detail);
	}
	return context->redraw_in;
}

static void check_wakes(const char *zone, uint64_t seed, int count) {
	setenv("TZ", zone, 1);
	struct buffer record = {0};
	struct budget budget;
	struct error error = {0};
	void *state = NULL;
	budget_init(&budget, 1 << 20);
	decode_random_agenda(&record, &seed, count);
	const struct record *agenda = record_in(&record);
	CHECK(events_update(&state, &(struct node_change){agenda, agenda, &budget, .error = &error,
	                                                  .warning = &error}) &&
	      !error.code);
	static struct resources resources;
	struct draw_context context = {
		.resources = &resources, .record = agenda, .target = agenda, .state = state};
	char now[TEXT_BYTES], later[TEXT_BYTES];
	int wakes = 0;
	for (double wall = START, wait; isfinite(wait = write_all(&context, wall, now)); wakes++) {
		write_all(&context, wall + wait - 0.01, later);
		CHECK_THAT(strcmp(now, later) == 0, "%s at %.0f: %s became %s too soon", zone, wall, now,
		           later);
		wall += wait;
		write_all(&context, wall, later);
		CHECK_THAT(strcmp(now, later) != 0, "%s at %.0f: %s woke for nothing", zone, wall, now);
	}
	CHECK(wakes >= count / 2 && strcmp(now, "0 more") == 0);
	budget_free(state);
	buffer_finish(&record);
}

int main(void) {
	/* Santiago's clocks change at midnight, and Lord Howe's by half an hour. */
	static const char *const zones[] = {"Europe/Berlin", "America/Santiago", "Australia/Lord_Howe"};
	for (size_t i = 0; i < ARRAY_LENGTH(zones); i++) {
		check_wakes(zones[i], i, 4);
		check_wakes(zones[i], i, 40);
		check_wakes(zones[i], i, 400);
	}
}
