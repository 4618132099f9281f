/* This month, with a mark on today and a dot for each event. */

#include "format/calendar.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "format/day.h"
#include "nodes/widgets/agenda/events.h"
#include "nodes/widgets/readout.h"
#include "protocol/json_writer.h"
#include "protocol/utf8.h"

#define WEEK_DAYS 7
#define MAX_WEEKS 6
#define MAX_DOTS 4
/* The height of the weekdays' names, as a share of a week's. */
#define NAMES_HEIGHT 0.62

/* glibc has the form of a month's name that stands alone, which Slavic languages need. */
#ifdef __GLIBC__
#define MONTH_NAME "%OB"
#else
#define MONTH_NAME "%B"
#endif

struct month {
	char name[96];
	int64_t today, first_day, day_after;
	int64_t first_shown; /* The first day of the week that the month starts in. */
	int weeks;
	struct dots {
		int count; /* Of events, which may be more than there are dots. */
		uint8_t calendars[MAX_DOTS];
	} days[MAX_WEEKS * WEEK_DAYS];
};

static void add_dots(struct month *month, const struct calendar_event *event) {
	int64_t last = MIN(event->last_day - month->first_shown, month->weeks * WEEK_DAYS - 1);
	for (int64_t i = MAX(event->first_day - month->first_shown, 0); i <= last; i++) {
		struct dots *dots = &month->days[i];
		if (dots->count++ < MAX_DOTS) {
			dots->calendars[dots->count - 1] = event->calendar;
		}
	}
}

static void find_month(struct month *month, struct draw_context *context) {
	const struct locale *locale = &context->resources->locale;
	*month = (struct month){.today = day_of(context->wall)};
	struct tm date = day_date(month->today);
	int64_t since_1970 = 12 * (int64_t)(date.tm_year - 70) + date.tm_mon;
	month->first_day = calendar_month_start(since_1970);
	month->day_after = calendar_month_start(since_1970 + 1);
	month->first_shown =
		month->first_day - calendar_weekday(month->first_day - 1 - locale->first_weekday);
	month->weeks = (int)(month->day_after - month->first_shown + WEEK_DAYS - 1) / WEEK_DAYS;
	day_format(month->name, sizeof month->name, MONTH_NAME, locale, &date);
	*month->name = (char)toupper((unsigned char)*month->name);
	const struct events *events = events_of(context);
	for (size_t i = 0; events && i < events->count; i++) {
		add_dots(month, &events->all[i]);
	}
	draw_changes_in(context, day_start(month->today + 1) - context->wall);
}

/* Two letters of each, unless that would make two of them the same. */
static void name_weekdays(char names[WEEK_DAYS][32], const struct month *month,
                          const struct locale *locale) {
	size_t lengths[WEEK_DAYS];
	bool are_distinct = true;
	for (int i = 0; i < WEEK_DAYS; i++) {
		struct tm date = {.tm_wday = calendar_weekday(month->first_shown + i)};
		size_t length = strlen(day_format(names[i], sizeof *names, "%a", locale, &date));
		uint32_t code;
		lengths[i] = 0;
		for (int letter = 0; letter < 2 && lengths[i] < length; letter++) {
			lengths[i] += utf8_decode(names[i] + lengths[i], length - lengths[i], &code);
		}
		for (int other = 0; other < i; other++) {
			are_distinct &= strncmp(names[i], names[other], lengths[i]) != 0;
		}
	}
	for (int i = 0; are_distinct && i < WEEK_DAYS; i++) {
		names[i][lengths[i]] = '\0';
	}
}

/* A month while it is drawn. */
struct sheet {
	struct card card;
	struct month month;
	struct point cell;
	struct text_style style;
	uint32_t colors[EVENTS_MAX_CALENDARS];
};

static void draw_centered(const struct sheet *sheet, struct text_style style, const char *text,
                          struct point center, uint32_t color) {
	center.y = round(center.y + card_cap_height(&sheet->card, &style) / 2);
	card_text(&sheet->card, (struct label){style, text, TEXT_CENTER, sheet->cell.x}, center,
	          paint_solid(color));
}

static void draw_dots(const struct sheet *sheet, const struct dots *dots, struct point center) {
	double size = fmax(round(0.28 * sheet->style.size), 2),
		   step = size + fmax(round(0.55 * size), 1);
	int count = (int)fmin(MIN(dots->count, MAX_DOTS), sheet->cell.x / step);
	double left = round(center.x - (step * (count - 1) + size) / 2);
	for (int i = 0; i < count; i++) {
		card_fill(&sheet->card,
		          (struct rect){left + i * step, round(center.y - size / 2), size, size}, size / 2,
		          paint_solid(sheet->colors[dots->calendars[i]]));
	}
}

static void draw_date(const struct sheet *sheet, int index, struct point center) {
	const struct card *card = &sheet->card;
	const struct month *month = &sheet->month;
	int64_t day = month->first_shown + index;
	bool in_month = day >= month->first_day && day < month->day_after;
	if (!in_month && card->colors.mono) {
		return;
	}
	struct text_style style = sheet->style;
	uint32_t color = in_month ? card->colors.text : (card->colors.muted & 0xffffff) | 0x99000000;
	double drop = fmin(0.42 * sheet->cell.y, style.size);
	if (day == month->today) {
		/* The mark stays clear of the dots, and widens where a disc would not hold two digits. */
		double room = drop - (month->days[index].count ? 0.12 * style.size : 0);
		double radius = floor(fmin(sheet->cell.x / 2, fmax(room, 0.8 * style.size)));
		double half = fmax(
			radius, fmin(ceil((card->colors.mono ? 1 : 0.85) * style.size), sheet->cell.x / 2));
		card_fill(card,
		          (struct rect){round(center.x - half), center.y - radius, 2 * half, 2 * radius},
		          radius, card_own_paint(card, card->colors.accent));
		style.weight = CARD_BOLD;
		color = card->colors.mono                   ? card->colors.tile | 0xff000000
		        : theme_is_light(card->colors.text) ? 0xff0d1016
		                                            : 0xffffffff;
		drop = fmax(drop, radius + 0.22 * style.size);
	}
	char digits[16];
	snprintf(digits, sizeof digits, "%d", day_date(day).tm_mday);
	draw_centered(sheet, style, digits, center, color);
	draw_dots(sheet, &month->days[index], (struct point){center.x, center.y + drop});
}

/* The month is the heading, or stands across from a label. */
static void open_sheet(struct sheet *sheet, struct draw_context *context) {
	struct card *card = &sheet->card;
	const char *label = record_text(context->record, F_LABEL);
	find_month(&sheet->month, context);
	card_init(card, context, context->verdict->severity);
	card_draw_plate(card, paint_solid(card->colors.tile));
	card_draw_heading(card, label ? label : sheet->month.name);
	if (label && *label) {
		card_text(card,
		          (struct label){card_style(card, card->font_size, 0), sheet->month.name,
		                         TEXT_RIGHT, card->aside.w},
		          (struct point){card->aside.x + card->aside.w, card->aside.y + card->aside.h},
		          paint_solid(card->colors.muted));
	}
	events_find_colors(card, sheet->colors);
}

static bool draw_calendar(struct draw_context *context) {
	struct sheet sheet;
	open_sheet(&sheet, context);
	const struct card *card = &sheet.card;
	struct rect body = card->body;
	/* The room under the last week's dots is the padding's. */
	body.h += card->plated ? floor(card->padding / 2) : 0;
	sheet.cell.y = body.h / (sheet.month.weeks + NAMES_HEIGHT);
	sheet.cell.x = fmin(body.w / WEEK_DAYS, 3 * sheet.cell.y);
	sheet.cell.y = fmin(sheet.cell.y, 1.4 * sheet.cell.x);
	double size = fmin(0.44 * sheet.cell.y, 0.44 * sheet.cell.x);
	sheet.style =
		card_value_style(card, card_value_size(card, fmax(round(size), MIN_FONT_SIZE)), 0);
	if (sheet.cell.y < 1.3 * MIN_FONT_SIZE || sheet.cell.x < 1.5 * MIN_FONT_SIZE) {
		/* With no room for a month, it is the leaf of a tear-off calendar. */
		char digits[16];
		snprintf(digits, sizeof digits, "%d", day_date(sheet.month.today).tm_mday);
		struct readout readout = readout_in_body(card, reading_of_word(digits));
		readout_draw(card, &readout);
		return true;
	}
	char names[WEEK_DAYS][32];
	name_weekdays(names, &sheet.month, &context->resources->locale);
	struct text_style small =
		card_style(card, fmax(round(0.83 * sheet.style.size), MIN_FONT_SIZE), 0);
	double left = body.x + (body.w - (WEEK_DAYS - 1) * sheet.cell.x) / 2;
	for (int i = 0; i < WEEK_DAYS; i++) {
		draw_centered(
			&sheet, small, names[i],
			(struct point){left + i * sheet.cell.x, body.y + NAMES_HEIGHT * sheet.cell.y / 2},
			card->colors.muted);
	}
	for (int i = 0; i < sheet.month.weeks * WEEK_DAYS; i++) {
		int week = i / WEEK_DAYS;
		draw_date(&sheet, i,
		          (struct point){left + i % WEEK_DAYS * sheet.cell.x,
		                         round(body.y + (NAMES_HEIGHT + week + 0.42) * sheet.cell.y)});
	}
	return true;
}

static struct point measure_calendar(struct draw_context *context) {
	struct sheet sheet;
	open_sheet(&sheet, context);
	double em = card_value_size(&sheet.card, sheet.card.font_size);
	return card_size_around(
		&sheet.card, (struct point){2.5 * WEEK_DAYS * em, 2 * (MAX_WEEKS + NAMES_HEIGHT) * em});
}

/* A month needs no events, so it lacks nothing without them. */
static void judge_calendar(struct verdict *verdict, struct draw_context *context) {
	if (events_of(context)) {
		events_judge(verdict, context);
	}
}

static void describe_calendar(struct buffer *out, struct draw_context *context) {
	struct month month;
	find_month(&month, context);
	json_put_string(out, "shown", month.name);
	json_open(out, "days", '{');
	for (int i = 0; i < month.weeks * WEEK_DAYS; i++) {
		char date[32];
		struct tm day = day_date(month.first_shown + i);
		json_put_number(out, day_format(date, sizeof date, "%F", NULL, &day), month.days[i].count);
	}
	json_close(out, '}');
}

const struct node_type calendar_type = {
	.update = events_update,
	.destroy = budget_free,
	.judge = judge_calendar,
	.describe = describe_calendar,
	.measure = measure_calendar,
	.draw = draw_calendar,
};
