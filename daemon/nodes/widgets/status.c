#include <stdio.h>
#include <string.h>

#include "nodes/widgets/pairs.h"
#include "nodes/widgets/reading.h"
#include "nodes/widgets/status/chips.h"
#include "nodes/widgets/status/tally.h"
#include "protocol/json_writer.h"

#define COUNT_TEXT_BYTES (TALLY_WORD_BYTES + 24)

static const char *write_count(char text[COUNT_TEXT_BYTES], const struct tally_kind *kind) {
	snprintf(text, COUNT_TEXT_BYTES, "%zu %s", kind->count, kind->word);
	return text;
}

static struct text_style count_style(const struct card *card, const struct tally_kind *kind) {
	struct text_style style = card_style(card, fmax(0.92 * card->font_size, MIN_FONT_SIZE),
	                                     severity_is_alarm(kind->severity) ? CARD_BOLD : 0);
	style.tabular = false;
	return style;
}

static double count_width(const struct card *card, const struct tally_kind *kind) {
	struct text_style style = count_style(card, kind);
	return card_text_width(card, &style, write_count((char[COUNT_TEXT_BYTES]){0}, kind));
}

static double count_space(const struct card *card) {
	return round((card->padding > 5 ? 0.9 : 0.5) * card->font_size);
}

/* How many of the counts fit in a width, from the worst on. */
static size_t counts_that_fit(const struct card *card, const struct tally *tally, double width) {
	size_t count = 0;
	while (count < tally->count && (width -= count_width(card, &tally->kinds[count])) >= 0) {
		width -= count_space(card);
		count++;
	}
	return count;
}

/* At the right of a line that stands on its baseline. False if not even the worst has room. */
static bool draw_counts(const struct card *card, const struct tallies *tallies, struct rect line) {
	const struct tally *tally = &tallies->by_word;
	size_t count = counts_that_fit(card, tally, line.w);
	size_t briefer = counts_that_fit(card, &tallies->by_severity, line.w);
	/* "1 down" alone would hide that another state is critical too, under another word. */
	if (count < tally->count && (briefer == tallies->by_severity.count ||
	                             (briefer && severity_is_alarm(tally->kinds[count].severity)))) {
		tally = &tallies->by_severity;
		count = briefer;
	}
	struct point at = {line.x + line.w, line.y + line.h};
	for (size_t i = count; i-- > 0;) {
		const struct tally_kind *kind = &tally->kinds[i];
		char text[COUNT_TEXT_BYTES];
		struct label label = {count_style(card, kind), write_count(text, kind), TEXT_RIGHT, line.w};
		uint32_t color = severity_is_alarm(kind->severity)
		                     ? card_severity_color(card, kind->severity)
		                     : card->colors.muted;
		at.x -= card_text(card, label, at, paint_solid(color)) + count_space(card);
	}
	return count > 0;
}

/* The counts go beside the label, or else take a line of the body. A strip has nothing else. */
static void place_counts(struct card *card, const struct tallies *tallies) {
	struct text_style style = card_style(card, card->font_size, 0);
	struct rect *body = &card->body, line = *body;
	line.h = card_cap_height(card, &style);
	if (card->strip) {
		line.y += round((body->h - line.h) / 2);
		draw_counts(card, tallies, line);
		body->h = 0;
	} else if (!draw_counts(card, tallies, card->aside) && *card_label(card) &&
	           !card->context->stale && body->h > 5 * line.h && draw_counts(card, tallies, line)) {
		body->y += round(1.6 * line.h);
		body->h -= round(1.6 * line.h);
	}
}

static double space_under_heading(const struct card *card) {
	return *card_label(card) && !card->strip ? floor(0.35 * card->padding) : 0;
}

static void draw_roster(struct draw_context *context, const struct roster *roster) {
	struct tallies tallies;
	struct card card;
	tallies_count(&tallies, roster);
	draw_changes_in(context, tallies.redraw_in);
	/* Where there are no chips to be loud, the card is. */
	card_init(&card, context, SEVERITY_OK);
	bool has_chips = !card.strip && card.body.h >= 2 * card.font_size;
	card_open(&card, context, has_chips ? SEVERITY_OK : tallies.by_severity.kinds[0].severity);
	if (!roster->count) {
		card_draw_nothing(&card);
		return;
	}
	place_counts(&card, &tallies);
	card.body.y += space_under_heading(&card);
	card.body.h -= space_under_heading(&card);
	chips_draw(&card, roster);
}

static bool draw_status(struct draw_context *context) {
	struct roster roster;
	roster_init(&roster, context);
	draw_roster(context, &roster);
	roster_finish(&roster);
	return true;
}

static struct point measure_status(struct draw_context *context) {
	struct roster roster;
	struct card card;
	roster_init(&roster, context);
	card_open(&card, context, SEVERITY_OK);
	struct point size = chips_measure(&card, &roster);
	roster_finish(&roster);
	return card_size_around(
		&card, (struct point){fmax(size.x, card.unit),
	                          fmax(size.y, card.font_size) + space_under_heading(&card)});
}

static void judge_status(struct verdict *verdict, struct draw_context *context) {
	const struct states *states = context->state;
	struct roster roster;
	roster_init(&roster, context);
	for (size_t i = 0; i < roster.count; i++) {
		struct shown shown;
		roster_show(&roster, i, &shown);
		verdict_add_shown(verdict, roster.items[i]->name, &shown);
		verdict->stale_count += roster_is_stale(&roster, i);
		draw_changes_in(context, shown.redraw_in);
	}
	/* Each chip shows what cannot be judged, so the heading stays free for the counts. */
	*verdict->reason = '\0';
	if (!roster.count) {
		verdict->content = states && states->has_data ? CONTENT_EMPTY : CONTENT_ABSENT;
	}
	roster_finish(&roster);
}

static void describe_status(struct buffer *out, struct draw_context *context) {
	struct roster roster;
	struct tallies tallies;
	roster_init(&roster, context);
	tallies_count(&tallies, &roster);
	roster_finish(&roster);
	const struct tally *tally = &tallies.by_word;
	char shown[TALLY_MAX_KINDS * (COUNT_TEXT_BYTES + 2)] = FORMAT_DASH, *end = shown;
	for (size_t i = 0; i < tally->count; i++) {
		end = stpcpy(end, i ? ", " : "");
		end += strlen(write_count(end, &tally->kinds[i]));
	}
	json_put_string(out, "shown", shown);
	json_put_string(out, "severity",
	                severity_name(tally->count ? tally->kinds[0].severity : SEVERITY_MISSING));
}

static void warn_if_unknown(const struct format *format, const struct value *value,
                            struct error *warning) {
	if (!warning->code && value && state_is_unknown(format, value) &&
	    format_check(format, value, warning)) {
		error_set(warning, ERROR_BAD_VALUE, "value",
		          "value \"%.40s\" is not known to be good or bad; give it a look in map, as in "
		          "map=1=up:ok,0=down:crit, or give warn or crit",
		          format_verbatim(value, (char[NUMBER_TEXT_BYTES]){0}));
	}
}

static bool check_status(const struct node_change *change) {
	const struct value *rows = record_find(change->update, F_STATES);
	struct format format;
	format_init(&format, change->record, NULL, change->wall);
	format_check(&format, NULL, change->warning);
	warn_if_unknown(&format, record_find(change->update, F_STATE), change->warning);
	if (rows) {
		value_for_each(row, rows) {
			warn_if_unknown(&format, pair_value(row), change->warning);
		}
	}
	return states_check(change);
}

const struct node_type status_type = {
	.check = check_status,
	.update = states_update,
	.encode = states_encode,
	.encode_next = states_encode_next,
	.destroy = states_destroy,
	.describe = describe_status,
	.judge = judge_status,
	.measure = measure_status,
	.draw = draw_status,
	.least_size = {80, 40},
};
