#include "nodes/mark.h"
#include "nodes/widgets/chart/row_layout.h"
#include "nodes/widgets/chart/state_strip.h"
#include "nodes/widgets/status/tally.h"
#include "protocol/json_writer.h"
#include "render/verdict.h"

#define SHARE_BYTES 32
/* A box that is placed by hand may be far wider than any screen. */
#define MAX_WIDTH 16384

struct timeline {
	struct card card;
	struct series_views views;
	struct row_layout layout;
	struct time_axis axis;
	double foot; /* The height of the times. */
	double name_width, share_width;
};

static struct tallies count_states(const struct series_views *views) {
	struct tallies tallies = {0};
	for (size_t i = 0; i < views->count; i++) {
		struct shown shown;
		series_view_show(views, &views->items[i], &shown);
		if (shown.severity != SEVERITY_MISSING || series_view_is_due(&views->items[i])) {
			tallies_add(&tallies, &shown);
		}
	}
	tallies_end(&tallies);
	return tallies;
}

/* Where there are no strips to be loud, the card is. */
static void open_card(struct timeline *timeline, struct draw_context *context) {
	struct card *card = &timeline->card;
	card_init(card, context, SEVERITY_OK);
	bool is_low = card->strip || card->body.h < 2 * card->font_size;
	series_card_open(card, context, is_low ? series_views_worst(&timeline->views) : SEVERITY_OK);
	struct rect room = card->body;
	time_axis_take_room(card, &timeline->views.window, &room);
	double least_pitch = 1.2 * fmax(0.6 * card->font_size, MIN_FONT_SIZE);
	bool has_times = room.h >= fmin((double)timeline->views.count, 3) * least_pitch;
	timeline->foot = has_times ? card->body.h - room.h : 0;
	row_layout_init(&timeline->layout, card, timeline->views.count, timeline->foot);
}

/* A share is 100 % only if nothing failed, however briefly. */
static const char *write_share(const struct card *card, double share, char text[SHARE_BYTES]) {
	struct format format;
	format_init_part(&format, &(struct part){0}, &card->context->resources->locale, 0);
	format = notation_format(&NOTATION_PERCENT, &format);
	format.decimals = share == 1 || share == 0 ? 0 : 2;
	struct reading reading =
		reading_of_number(&format, share < 1 ? fmin(100 * share, 99.99) : 100 * share);
	return shown_join(&reading.shown, text, SHARE_BYTES);
}

static double mark_width(const struct timeline *timeline) {
	const struct text_style *style = &timeline->layout.style;
	return mark_size(card_cap_height(&timeline->card, style)) + round(0.3 * style->size);
}

/* Colour is never the only sign: a name in trouble is bold, and without colours it has a mark. */
static void draw_words(const struct timeline *timeline, size_t index) {
	const struct card *card = &timeline->card;
	const struct series_view *view = &timeline->views.items[index];
	bool is_alarm = severity_is_alarm(view->severity);
	struct text_style style =
		card_style(card, timeline->layout.style.size, is_alarm ? CARD_BOLD : 0);
	struct point at = {card->body.x, row_layout_baseline(&timeline->layout, card, index)};
	uint32_t color = is_alarm ? card_severity_color(card, view->severity) : card->colors.text;
	double mark = (card->colors.mono || card->context->stale) && card_marks(card, view->severity) &&
	                      timeline->name_width > 2 * mark_width(timeline)
	                  ? mark_width(timeline)
	                  : 0;
	if (mark > 0) {
		mark_draw(card, view->severity, at, card_cap_height(card, &style), color);
	}
	card_text(card, (struct label){style, view->name, TEXT_LEFT, timeline->name_width - mark},
	          (struct point){at.x + mark, at.y}, paint_solid(color));
	if (timeline->share_width > 0) {
		char text[SHARE_BYTES];
		write_share(card, state_strip_share(&timeline->views, view), text);
		card_text(card, (struct label){style, text, TEXT_RIGHT, timeline->share_width},
		          (struct point){at.x + card->body.w, at.y},
		          paint_solid(is_alarm ? color : theme_mix(color, card->colors.muted, 0.35)));
	}
}

/* Returns the box of all the strips. In a narrow card the shares give way to them. */
static struct rect place_columns(struct timeline *timeline) {
	const struct card *card = &timeline->card;
	const struct row_layout *layout = &timeline->layout;
	struct text_style bold = card_style(card, layout->style.size, CARD_BOLD);
	struct rect body = card->body;
	double space = round(CLAMP(body.w / 40, 0.4 * bold.size, 1.5 * bold.size));
	double names = row_layout_name_width(layout, card, &timeline->views, 0.32 * body.w);
	bool may_mark = card->colors.mono || card->context->stale;
	timeline->name_width =
		names > 0 && may_mark ? fmin(names + mark_width(timeline), floor(0.36 * body.w)) : names;
	double share = card_text_width(card, &bold, write_share(card, 0.8888, (char[SHARE_BYTES]){0}));
	timeline->share_width = share <= 0.25 * body.w ? share : 0;
	double left = names > 0 ? timeline->name_width + space : 0;
	double right = timeline->share_width > 0 ? share + round(0.6 * space) : 0;
	return (struct rect){round(body.x + left), layout->top,
	                     fmin(floor(body.w - left - right), MAX_WIDTH),
	                     layout->pitch * (double)layout->count};
}

static bool draw_rows(struct timeline *timeline) {
	const struct card *card = &timeline->card;
	const struct row_layout *layout = &timeline->layout;
	struct rect rect = place_columns(timeline);
	if (rect.w < 2 || layout->pitch < 1) {
		return true;
	}
	const struct window *window = &timeline->views.window;
	time_axis_init(&timeline->axis, card, window, rect, window->timed ? 0 : 0.5);
	time_axis_draw(&timeline->axis, card,
	               timeline->foot > 0 ? rect.y + rect.h + timeline->foot : NAN);
	bool enough = true;
	rect.h = fmax(round(0.76 * layout->pitch), 1);
	for (size_t i = layout->first; i < layout->first + layout->count; i++) {
		rect.y = round(row_layout_middle(layout, i) - rect.h / 2);
		draw_words(timeline, i);
		enough &= state_strip_draw(card, &timeline->views, &timeline->views.items[i],
		                           &timeline->axis, rect);
	}
	return enough;
}

/* The counts and "1/2" share the heading, and the turns say more of what is out of sight. */
static void draw_counts(struct timeline *timeline) {
	struct card card = timeline->card;
	if (timeline->layout.turns.count > 1) {
		row_layout_draw_turns(&timeline->layout, &card, &timeline->views);
	} else if (!card.strip) {
		struct tallies tallies = count_states(&timeline->views);
		card.body.h = 0;
		tallies_place(&card, &tallies);
	}
}

static bool draw_timeline(struct draw_context *context) {
	struct timeline timeline = {0};
	bool enough = series_views_init(&timeline.views, context);
	open_card(&timeline, context);
	if (context->verdict->content != CONTENT_PRESENT) {
		card_draw_nothing(&timeline.card);
	} else {
		draw_counts(&timeline);
		enough &= draw_rows(&timeline);
	}
	series_views_finish(&timeline.views, context);
	return enough || error_no_memory(context->error);
}

static bool timeline_hides_parts(struct draw_context *context) {
	struct timeline timeline = {0};
	series_views_init(&timeline.views, context);
	open_card(&timeline, context);
	series_views_finish(&timeline.views, context);
	return timeline.layout.turns.count > 1;
}

static struct point measure_timeline(struct draw_context *context) {
	struct card card;
	card_open(&card, context, SEVERITY_OK);
	size_t count = store_at(context->state, context->now, context->wall)->count;
	return row_layout_measure(&card, MAX(count, 2), ceil(1.3 * axis_style(&card).size));
}

static void judge_timeline(struct verdict *verdict, struct draw_context *context) {
	struct series_views views;
	if (!series_views_init(&views, context)) {
		verdict_add_mistake(verdict, "out of memory");
	}
	series_views_judge(verdict, &views);
	series_views_finish(&views, context);
}

static void describe_timeline(struct buffer *out, struct draw_context *context) {
	struct series_views views;
	out->failed |= !series_views_init(&views, context);
	struct tallies tallies = count_states(&views);
	tallies_describe(out, &tallies);
	json_open(out, "figures", '[');
	for (size_t i = 0; i < views.count; i++) {
		json_open(out, NULL, '{');
		json_put_string(out, "name", views.items[i].name);
		json_put_number(out, "share", state_strip_share(&views, &views.items[i]));
		json_put_string(out, "severity", severity_name(views.items[i].severity));
		json_close(out, '}');
	}
	json_close(out, ']');
	series_views_finish(&views, context);
}

static void warn_if_unknown(const struct store *store, const struct node_change *change) {
	for (size_t i = 0; i < store->count && !change->warning->code; i++) {
		const struct series *series = store->series[i];
		if (series_has_ended(series)) {
			continue;
		}
		struct part part;
		settings_init(&part, store, i, change->record);
		struct format format = settings_format(&part, NULL, change->wall);
		struct span last = series_sample(series, series->samples.count - 1);
		const struct value *value = series_value(series, &last, &(struct value){0});
		if (state_is_unknown(&format, value) && format_check(&format, value, change->warning)) {
			error_set(
				change->warning, ERROR_BAD_VALUE, "value",
				"a state of \"%.40s\" is not known to be good or bad; give it a look in map, as "
				"in map=1=up:ok,0=down:crit, or give warn or crit",
				series_title(series));
		}
	}
}

static bool update_timeline(void **state, const struct node_change *change) {
	static const struct store_kind kind = {LIMIT_SERIES, .keeps_history = true, .keeps_cells = true,
	                                       .classify = state_strip_classify};
	if (!store_update(state, change, &kind)) {
		return false;
	}
	warn_if_unknown(*state, change);
	return true;
}

const struct node_type timeline_type = {
	.check = series_views_check,
	.update = update_timeline,
	.encode = store_encode,
	.encode_next = store_encode_next,
	.destroy = store_destroy,
	.describe = describe_timeline,
	.judge = judge_timeline,
	.hides_parts = timeline_hides_parts,
	.measure = measure_timeline,
	.draw = draw_timeline,
	.least_size = {80, 40},
};
