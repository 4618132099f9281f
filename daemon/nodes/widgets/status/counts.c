/* The counts in a heading, such as "1 down  5 up". */

#include <stdio.h>
#include <string.h>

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

void tallies_place(struct card *card, const struct tallies *tallies) {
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

void tallies_describe(struct buffer *out, const struct tallies *tallies) {
	const struct tally *tally = &tallies->by_word;
	char shown[TALLY_MAX_KINDS * (COUNT_TEXT_BYTES + 2)] = FORMAT_DASH, *end = shown;
	for (size_t i = 0; i < tally->count; i++) {
		end = stpcpy(end, i ? ", " : "");
		end += strlen(write_count(end, &tally->kinds[i]));
	}
	json_put_string(out, "shown", shown);
	json_put_string(out, "severity",
	                severity_name(tally->count ? tally->kinds[0].severity : SEVERITY_MISSING));
}
