/* The events that are not over, under the names of their days. */

#include <stdio.h>

#include "format/translation.h"
#include "nodes/widgets/agenda/upcoming.h"
#include "protocol/json_writer.h"

/* In ems of a title. */
#define HEADING_GAP 0.4
#define DAY_HEIGHT 1.85
#define DAY_GAP 0.55
#define LINE_HEIGHT 2.0
#define DETAIL_HEIGHT 0.7
#define BRIEF_HEIGHT 1.6
#define LEAST_COLUMN_WIDTH 20
#define COLUMN_GAP 1.5

#define MAX_COLUMNS 3

/* An agenda while it is laid out. */
struct agenda {
	struct card card;
	struct upcoming upcoming;
	double em, time_width;
	struct text_style day_style, time_style, title_style, detail_style;
	bool is_brief; /* It is too low for headings, so each entry is one line that names its day. */
	uint32_t colors[EVENTS_MAX_CALENDARS];
};

static struct text_style style_of(const struct agenda *agenda, double ems, int weight) {
	struct text_style style =
		card_style(&agenda->card, fmax(round(ems * agenda->em), MIN_FONT_SIZE), weight);
	style.tabular = false;
	return style;
}

static void choose_styles(struct agenda *agenda) {
	const struct card *card = &agenda->card;
	double usual = fmin(1.1 * card->font_size, fmin(card->body.w / 13, card->body.h / 1.2));
	agenda->em = card_value_size(card, fmax(round(usual), MIN_FONT_SIZE));
	agenda->is_brief = !card->context->natural && card->body.h < 8 * agenda->em;
	agenda->day_style = style_of(agenda, 0.9, CARD_BOLD);
	agenda->time_style = style_of(agenda, 0.86, 0);
	agenda->time_style.tabular = true;
	agenda->title_style = card_value_style(card, agenda->em, 0);
	agenda->title_style.tabular = false;
	agenda->detail_style = style_of(agenda, 0.72, 0);
}

/* What stands to the left of a title. */
static const char *write_when(const struct agenda *agenda, size_t index,
                              const struct entry_text *text, char *out, size_t bytes) {
	const struct upcoming_entry *entry = &agenda->upcoming.entries[index];
	if (!agenda->is_brief || entry->day == agenda->upcoming.today) {
		return text->time;
	}
	snprintf(out, bytes, "%s %s", text->day, entry->all_day ? "" : text->time);
	return out;
}

/* The column of times is as wide as any that it may hold, so that titles keep still. */
static void measure_times(struct agenda *agenda) {
	const struct card *card = &agenda->card;
	const struct locale *locale = &card->context->resources->locale;
	double width = fmax(card_text_width(card, &agenda->time_style, translate(locale, "All day")),
	                    card_text_width(card, &agenda->day_style, translate(locale, "Now")));
	width = fmax(width, card_text_width(card, &agenda->time_style,
	                                    locale->has_am_pm ? "00:00 AM" : "00:00"));
	size_t lines = agenda->is_brief ? (size_t)(card->body.h / (BRIEF_HEIGHT * agenda->em)) + 1 : 0;
	for (size_t i = 0; i < MIN(lines, agenda->upcoming.count); i++) {
		struct entry_text text;
		char when[sizeof text.day + sizeof text.time];
		upcoming_write(&agenda->upcoming, i, &text);
		width = fmax(width, card_text_width(card, &agenda->time_style,
		                                    write_when(agenda, i, &text, when, sizeof when)));
	}
	agenda->time_width = ceil(fmin(width, 0.5 * card->body.w));
}

static void draw_day(const struct agenda *agenda, const char *day, struct rect box) {
	const struct card *card = &agenda->card;
	card_text(card, (struct label){agenda->day_style, day, TEXT_LEFT, box.w},
	          (struct point){box.x, box.y + round(1.15 * agenda->em)},
	          paint_solid(card->colors.text));
	card_fill(card, (struct rect){box.x, box.y + round(1.7 * agenda->em), box.w, 1}, 0,
	          paint_solid(card->colors.track));
}

static void draw_highlight(const struct agenda *agenda, struct rect box) {
	const struct card *card = &agenda->card;
	double margin = fmin(round(0.4 * agenda->em), card->body.x - card->context->rect.x);
	struct rect plate = {box.x - margin, box.y, box.w + 2 * margin, box.h};
	if (card->colors.mono) {
		card_outline(card, plate, 0.35 * agenda->em, card->colors.text);
	} else {
		card_fill(card, plate, 0.35 * agenda->em,
		          paint_solid((card->colors.accent & 0xffffff) | 0x26000000));
	}
}

static void draw_entry(const struct agenda *agenda, size_t index, const struct entry_text *text,
                       struct rect box) {
	const struct card *card = &agenda->card;
	const struct upcoming_entry *entry = &agenda->upcoming.entries[index];
	double em = agenda->em, line = agenda->is_brief ? box.h : LINE_HEIGHT * em;
	double baseline = box.y + round((line + card_cap_height(card, &agenda->title_style)) / 2);
	struct paint muted = paint_solid(card->colors.muted);
	char when[sizeof text->day + sizeof text->time];
	struct label time = {agenda->time_style, write_when(agenda, index, text, when, sizeof when),
	                     TEXT_LEFT, agenda->time_width};
	if (entry->is_now) {
		draw_highlight(agenda, box);
		time.style.weight = CARD_BOLD;
	}
	card_text(card, time, (struct point){box.x, baseline},
	          entry->is_now ? paint_solid(card->colors.accent) : muted);
	double x = box.x + agenda->time_width + round(0.8 * em), inset = round((line - 1.05 * em) / 2);
	double thickness = fmax(round(0.19 * em), 2);
	card_fill(card, (struct rect){x, box.y + inset, thickness, box.h - 2 * inset}, thickness / 2,
	          paint_solid(agenda->colors[entry->event->calendar]));
	x += round(0.76 * em);
	double room = box.x + box.w - x;
	card_text(card, (struct label){agenda->title_style, text->title, TEXT_LEFT, room},
	          (struct point){x, baseline}, card_own_paint(card, card->colors.text));
	if (box.h > line + 1) {
		card_text(card, (struct label){agenda->detail_style, text->detail, TEXT_LEFT, room},
		          (struct point){x, baseline + round(0.95 * em)}, muted);
	}
}

/* Takes the room of entries from the top of the column, from `index` on. Returns the next index. */
static size_t fill_column(const struct agenda *agenda, size_t index, struct rect *column,
                          bool draws) {
	const struct upcoming *upcoming = &agenda->upcoming;
	double em = agenda->em;
	for (size_t first = index; index < upcoming->count; index++) {
		struct entry_text text;
		upcoming_write(upcoming, index, &text);
		bool starts_day =
			!agenda->is_brief &&
			(index == first || upcoming->entries[index].day != upcoming->entries[index - 1].day);
		double gap = starts_day && index > first ? round(DAY_GAP * em) : 0;
		double top = gap + (starts_day ? round(DAY_HEIGHT * em) : 0);
		double height = agenda->is_brief
		                    ? fmin(round(BRIEF_HEIGHT * em), agenda->card.body.h)
		                    : round((LINE_HEIGHT + (*text.detail ? DETAIL_HEIGHT : 0)) * em);
		if (top + height > column->h) {
			break;
		}
		if (draws && starts_day) {
			draw_day(agenda, text.day, (struct rect){column->x, column->y + gap, column->w});
		}
		if (draws) {
			draw_entry(agenda, index, &text,
			           (struct rect){column->x, column->y + top, column->w, height});
		}
		column->y += top + height;
		column->h -= top + height;
	}
	return index;
}

/* A wide tile takes as many columns as its entries need. Returns how many entries fit. */
static size_t fill_columns(const struct agenda *agenda, bool draws) {
	struct rect body = agenda->card.body;
	double gap = round(COLUMN_GAP * agenda->em);
	int most =
		agenda->is_brief
			? 1
			: (int)fmin((body.w + gap) / (LEAST_COLUMN_WIDTH * agenda->em + gap), MAX_COLUMNS);
	int count = 1;
	for (size_t next = 0; count < most; count++) {
		struct rect column = body;
		if ((next = fill_column(agenda, next, &column, false)) == agenda->upcoming.count) {
			break;
		}
	}
	size_t shown = 0;
	double width = floor((body.w + gap) / count - gap);
	for (int i = 0; i < count; i++) {
		shown =
			fill_column(agenda, shown,
		                &(struct rect){body.x + i * (width + gap), body.y, width, body.h}, draws);
	}
	return shown;
}

/* Draws the entries, and counts the rest beside the heading, or else on a line at the foot. */
static void draw_entries(struct agenda *agenda) {
	struct card *card = &agenda->card;
	struct text_style style =
		card_style(card, fmax(round(fmin(0.85 * card->font_size, agenda->em)), MIN_FONT_SIZE), 0);
	struct rect line = card->aside;
	size_t rest = upcoming_count_rest(&agenda->upcoming, fill_columns(agenda, false));
	char text[64];
	const char *format = translate(&card->context->resources->locale, "%d more");
	snprintf(text, sizeof text, format, (int)rest);
	if (rest && card_text_width(card, &style, text) > line.w && card->body.h > 4 * agenda->em) {
		line = card->body;
		card->body.h -= style.size;
	}
	rest = upcoming_count_rest(&agenda->upcoming, fill_columns(agenda, true));
	snprintf(text, sizeof text, format, (int)rest);
	if (rest) {
		card_text(card, (struct label){style, text, TEXT_RIGHT, line.w},
		          (struct point){line.x + line.w, line.y + line.h},
		          paint_solid(card->colors.muted));
	}
}

static void draw_no_events(const struct agenda *agenda) {
	const struct card *card = &agenda->card;
	struct rect body = card->body;
	struct label label = {agenda->title_style,
	                      translate(&card->context->resources->locale, "No events"), TEXT_CENTER,
	                      body.w};
	card_text(card, label,
	          (struct point){body.x + body.w / 2,
	                         round(body.y + (body.h + card_cap_height(card, &label.style)) / 2)},
	          paint_solid(card->colors.muted));
}

static void open_agenda(struct agenda *agenda, struct draw_context *context) {
	card_open(&agenda->card, context, context->verdict->severity);
	upcoming_find(&agenda->upcoming, context);
	choose_styles(agenda);
	if (!agenda->is_brief && *card_label(&agenda->card)) {
		agenda->card.body.y += round(HEADING_GAP * agenda->em);
		agenda->card.body.h -= round(HEADING_GAP * agenda->em);
	}
	measure_times(agenda);
	events_find_colors(&agenda->card, agenda->colors);
}

static bool draw_agenda(struct draw_context *context) {
	struct agenda agenda;
	open_agenda(&agenda, context);
	if (context->verdict->content != CONTENT_PRESENT) {
		card_draw_nothing(&agenda.card);
	} else if (agenda.upcoming.count == 0) {
		draw_no_events(&agenda);
	}
	draw_entries(&agenda);
	return true;
}

/* It is as high as its next five entries. */
static struct point measure_agenda(struct draw_context *context) {
	struct agenda agenda;
	open_agenda(&agenda, context);
	agenda.upcoming.count = MIN(agenda.upcoming.count, 5);
	struct rect column = {.h = INFINITY};
	fill_column(&agenda, 0, &column, false);
	return card_size_around(&agenda.card, (struct point){LEAST_COLUMN_WIDTH * agenda.em,
	                                                     fmax(column.y, LINE_HEIGHT * agenda.em)});
}

/* A calendar with nothing in it is no fault, so only an `empty` of its own makes that count. */
static void judge_agenda(struct verdict *verdict, struct draw_context *context) {
	events_judge(verdict, context);
	if (events_of(context) && record_find(context->record, F_EMPTY)) {
		struct upcoming upcoming;
		upcoming_find(&upcoming, context);
		upcoming_count_rest(&upcoming, 0);
		verdict->content = upcoming.count ? CONTENT_PRESENT : CONTENT_EMPTY;
	}
}

static void describe_agenda(struct buffer *out, struct draw_context *context) {
	struct upcoming upcoming;
	upcoming_find(&upcoming, context);
	json_put_string(out, "severity", severity_name(context->verdict->severity));
	json_open(out, "events", '[');
	for (size_t i = 0; i < upcoming.count; i++) {
		struct entry_text text;
		upcoming_write(&upcoming, i, &text);
		json_open(out, NULL, '{');
		json_put_string(out, "day", text.day);
		json_put_string(out, "time", text.time);
		json_put_string(out, "title", text.title);
		json_put_string(out, "detail", text.detail);
		json_close(out, '}');
	}
	json_close(out, ']');
}

const struct node_type agenda_type = {
	.update = events_update,
	.destroy = budget_free,
	.judge = judge_agenda,
	.describe = describe_agenda,
	.measure = measure_agenda,
	.draw = draw_agenda,
};
