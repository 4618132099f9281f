#include "nodes/widgets/pairs.h"
#include "nodes/widgets/reading.h"
#include "nodes/widgets/status/chips.h"
#include "nodes/widgets/status/tally.h"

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
	tallies_place(&card, &tallies);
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
	tallies_describe(out, &tallies);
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
