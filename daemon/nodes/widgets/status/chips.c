#include "nodes/widgets/status/chips.h"

#include "nodes/mark.h"
#include "nodes/widgets/status/tally.h"

/* No screen has room for more names than this, so a longer list is never measured. */
#define MAX_NAMED 600
/* Text is measured at this size, and scaled. */
#define REFERENCE_SIZE 20
/* In ems. Heights include the gap. */
#define ROOMY_HEIGHT 2.8
#define MAX_HEIGHT 3.4
#define MAX_NAME_WIDTH 14
#define MAX_VALUE_WIDTH 7

/* Some states in a grid: those that are at least as bad as `from`. */
struct chips {
	const struct card *card;
	const struct roster *roster;
	enum severity from;
	size_t count;

	double name_ems, value_ems; /* Of the widest. */
	double size;                /* Of the type. */
	size_t columns;
	struct rect room;
	double pitch; /* From row to row. */
};

static bool is_cramped(const struct card *card) {
	return card->padding <= 5;
}

/* These three are in ems. The indent holds the mark. */
static double indent(const struct card *card) {
	return is_cramped(card) ? 1.3 : 1.9;
}

static double tight_height(const struct card *card) {
	return is_cramped(card) ? 1.3 : 1.75;
}

static double chip_width(const struct chips *chips) {
	return indent(chips->card) + chips->name_ems + chips->value_ems +
	       (is_cramped(chips->card) ? 0.3 : 0.9);
}

static double gap_of(const struct chips *chips) {
	return is_cramped(chips->card) ? 1 : round(fmin(0.38 * chips->size, 0.14 * chips->pitch));
}

/* A word that has a look says no more than the chip's colour and the counts do. */
static bool needs_value(const struct roster *roster, size_t index, const struct shown *shown) {
	return roster->items[index]->is_absent || roster_is_stale(roster, index) ||
	       shown->severity == SEVERITY_UNKNOWN || (!shown->is_word && !isnan(shown->number));
}

static double measure_ems(const struct card *card, const char *text, double most) {
	struct text_style style = card_value_style(card, REFERENCE_SIZE, CARD_BOLD);
	return fmin(card_text_width(card, &style, text) / REFERENCE_SIZE, most);
}

/* All are measured in bold, so that a failure moves no chip. */
static void survey(struct chips *chips) {
	for (size_t i = 0; i < chips->roster->count; i++) {
		const struct state *state = chips->roster->items[i];
		struct shown shown;
		char text[FORMAT_TEXT_BYTES];
		roster_show(chips->roster, i, &shown);
		if (shown.severity < chips->from || ++chips->count > MAX_NAMED) {
			continue;
		}
		chips->name_ems =
			fmax(chips->name_ems, measure_ems(chips->card, state->name, MAX_NAME_WIDTH));
		if (needs_value(chips->roster, i, &shown)) {
			shown_join_tight(&shown, text, sizeof text);
			chips->value_ems =
				fmax(chips->value_ems, 0.7 + measure_ems(chips->card, text, MAX_VALUE_WIDTH));
		}
	}
}

static size_t count_rows(const struct chips *chips) {
	return (chips->count + chips->columns - 1) / chips->columns;
}

/* The largest type that the columns allow, with rows of this many ems. */
static double size_that_fits(const struct chips *chips, double height) {
	return fmin(chips->room.w / (double)chips->columns / chip_width(chips),
	            chips->room.h / (double)count_rows(chips) / height);
}

static double choose_columns(struct chips *chips, double height) {
	size_t best = 1;
	double largest = 0;
	for (chips->columns = 1; chips->columns <= MIN(chips->count, MAX_NAMED); chips->columns++) {
		if (size_that_fits(chips, height) > largest) {
			largest = size_that_fits(chips, height);
			best = chips->columns;
		}
	}
	chips->columns = best;
	return largest;
}

static double usual_size(const struct card *card) {
	return card_value_size(card, fmax(floor(0.95 * card->font_size), MIN_FONT_SIZE));
}

/* As many columns as there is room for at the chips' size. */
static void fill_width(struct chips *chips) {
	chips->columns = (size_t)CLAMP(chips->room.w / (chip_width(chips) * chips->size), 1,
	                               (double)MAX(chips->count, 1));
}

/* False if the names would be too small to read. */
static bool fit_all(struct chips *chips) {
	const struct card *card = chips->card;
	double usual = usual_size(card), roomy = choose_columns(chips, ROOMY_HEIGHT);
	if (size_that_fits(chips, tight_height(card)) < usual) {
		choose_columns(chips, tight_height(card));
	}
	double wanted = card_value_size(card, CLAMP(0.9 * roomy, usual, 2 * usual));
	chips->size = floor(fmin(wanted, size_that_fits(chips, tight_height(card))));
	if (chips->count > MAX_NAMED ||
	    chips->size < fmax(fmin(0.55 * card->font_size, wanted), MIN_FONT_SIZE)) {
		return false;
	}
	chips->size = card_share_size(card, chips->size);
	chips->pitch = chips->room.h / (double)count_rows(chips);
	chips->pitch =
		fmin((chips->room.h + gap_of(chips)) / (double)count_rows(chips), MAX_HEIGHT * chips->size);
	return true;
}

static bool is_loud(const struct card *card, const struct shown *shown) {
	bool only_crit = card->colors.mono || card->context->stale;
	return shown->severity >= (only_crit ? SEVERITY_CRIT : SEVERITY_WARN);
}

/* The colour of its mark, and of all of it if it is loud. */
static uint32_t state_color(const struct card *card, const struct shown *shown) {
	struct paint own = card_own_paint(card, card_severity_color(card, SEVERITY_OK));
	if (shown->severity != SEVERITY_OK || shown->is_off) {
		return card_severity_color(card, shown->is_off ? SEVERITY_MISSING : shown->severity);
	}
	return shown->color              ? card_tint(card, shown->color)
	       : own.type == PAINT_SOLID ? own.color
	                                 : card->colors.accent;
}

/* Translucent, so that it suits whatever is behind it. */
static struct paint faint(uint32_t color, double opacity) {
	return paint_solid(theme_mix(color & 0xffffff, color, opacity));
}

/* Returns the colour for what stands on it. */
static uint32_t draw_background(const struct card *card, const struct shown *shown, struct rect box,
                                double radius, double quiet_opacity) {
	uint32_t color = state_color(card, shown);
	if (is_loud(card, shown)) {
		color = card->context->stale && !card->colors.mono
		            ? theme_mix(color, card->colors.tile, 0.4)
		            : color;
		card_fill(card, box, radius, paint_solid(color));
		return card->colors.mono ? card->colors.tile | 0xff000000
		       : theme_is_light(theme_mix(color, 0xffffffff, 0.1))
		           ? theme_mix(color, 0xff000000, 0.9)
		           : 0xffffffff;
	}
	if (!card->colors.mono) {
		card_fill(card, box, radius, faint(color, quiet_opacity));
	} else if (severity_is_alarm(shown->severity)) {
		card_outline(card, box, radius, color);
	}
	return color;
}

static void draw_mark(const struct card *card, const struct shown *shown, struct point center,
                      double cap, uint32_t color) {
	struct point at = {center.x - mark_size(cap) / 2, center.y + cap / 2};
	mark_draw(card, shown->is_off ? SEVERITY_MISSING : shown->severity, at, cap, color);
}

static void draw_chip(const struct chips *chips, size_t index, const struct shown *shown,
                      struct rect box) {
	const char *name = chips->roster->items[index]->name;
	const struct card *card = chips->card;
	bool loud = is_loud(card, shown);
	struct text_style style = card_value_style(card, chips->size, loud ? CARD_BOLD : 0);
	style.tabular = false;
	double cap = card_cap_height(card, &style), left = round(indent(card) * chips->size);
	double radius = fmin(0.55 * card->radius, 0.2 * box.h);
	uint32_t color = draw_background(card, shown, box, radius, 0.12);
	struct point at = {box.x + left, box.y + floor((box.h + cap) / 2)};
	draw_mark(card, shown, (struct point){box.x + 0.54 * left, at.y - cap / 2}, cap, color);

	bool dim = shown->is_off || shown->severity == SEVERITY_MISSING;
	struct paint paint =
		paint_solid(loud ? color : theme_mix(card->colors.text, card->colors.muted, dim ? 1 : 0.3));
	double width = box.w - left - (is_cramped(card) ? 1 : round(0.45 * chips->size));
	if (needs_value(chips->roster, index, shown)) {
		char text[FORMAT_TEXT_BYTES];
		struct label value = {style, shown_join_tight(shown, text, sizeof text), TEXT_RIGHT,
		                      shown->is_word ? width / 2 : box.w};
		value.style.tabular = true;
		width -=
			card_text(card, value, (struct point){at.x + width, at.y}, paint) + 0.3 * style.size;
	}
	card_text(card, (struct label){style, name, TEXT_LEFT, width}, at, paint);
}

static struct rect grid_cell(struct rect room, size_t columns, size_t index, double pitch,
                             double gap) {
	size_t row = index / columns;
	double across = (room.w + gap) / (double)columns, column = (double)(index % columns);
	double x = round(column * across), y = round((double)row * pitch);
	return (struct rect){room.x + x, room.y + y, fmax(round((column + 1) * across) - x - gap, 1),
	                     fmax(round(((double)row + 1) * pitch) - y - gap, 1)};
}

/* Draws the states from one severity to another, from the cell `index` on. Returns the next. */
static size_t draw_chips(const struct chips *chips, enum severity from, enum severity to,
                         size_t index) {
	for (size_t i = 0; i < chips->roster->count && index < chips->count; i++) {
		struct shown shown;
		roster_show(chips->roster, i, &shown);
		if (shown.severity >= from && shown.severity <= to) {
			draw_chip(chips, i, &shown,
			          grid_cell(chips->room, chips->columns, index++, chips->pitch, gap_of(chips)));
		}
	}
	return index;
}

/* Names the worst states, as many as fit in two thirds of the room. Returns the height taken. */
static double draw_worst(struct chips *chips) {
	const struct card *card = chips->card;
	survey(chips);
	chips->size = fmax(floor(0.85 * usual_size(card)), MIN_FONT_SIZE);
	chips->pitch = round((is_cramped(card) ? 1.3 : 2) * chips->size);
	fill_width(chips);
	chips->count =
		MIN(chips->count, chips->columns * (size_t)(0.67 * chips->room.h / chips->pitch));
	size_t index = 0;
	for (enum severity severity = SEVERITY_CRIT; severity >= chips->from; severity--) {
		index = draw_chips(chips, severity, severity, index);
	}
	return (double)count_rows(chips) * chips->pitch;
}

static void draw_square(const struct card *card, const struct shown *shown, struct rect box) {
	double side = fmin(box.w, box.h);
	uint32_t color = draw_background(card, shown, box, side < 8 ? 0 : 0.15 * side,
	                                 shown->severity == SEVERITY_UNKNOWN ? 0.2 : 0.35);
	if (side >= 11 && (severity_is_alarm(shown->severity) || card->colors.mono)) {
		draw_mark(card, shown, rect_center(box), floor(0.55 * side), color);
	} else if (card->colors.mono && side >= 2 && shown->severity == SEVERITY_OK && !shown->is_off) {
		card_fill(card, (struct rect){box.x + floor(box.w / 2), box.y + floor(box.h / 2), 1, 1}, 0,
		          paint_solid(color));
	}
}

/* Loud ones are drawn last, so that they show even where states outnumber pixels. */
static void draw_squares(const struct chips *chips, struct rect room) {
	double count = (double)chips->roster->count;
	size_t columns = (size_t)CLAMP(ceil(sqrt(count * room.w / room.h)), 1, count);
	double side = fmin(room.w / (double)columns, room.h / ceil(count / (double)columns));
	double gap = side < 3 ? 0 : ceil(side / 10);
	double pitch = fmin((room.h + gap) / ceil(count / (double)columns), 1.3 * side);
	for (int loud = 0; loud <= 1; loud++) {
		for (size_t i = 0; i < chips->roster->count; i++) {
			struct shown shown;
			roster_show(chips->roster, i, &shown);
			if (is_loud(chips->card, &shown) == loud) {
				draw_square(chips->card, &shown, grid_cell(room, columns, i, pitch, gap));
			}
		}
	}
}

void chips_draw(const struct card *card, const struct roster *roster) {
	struct rect room = card->body;
	struct chips all = {card, roster, SEVERITY_OK, .room = room};
	if (room.w < 1 || room.h < 1) {
		return;
	}
	survey(&all);
	if (fit_all(&all)) {
		draw_chips(&all, SEVERITY_OK, SEVERITY_CRIT, 0);
		return;
	}
	double taken = draw_worst(&(struct chips){card, roster, SEVERITY_MISSING, .room = room});
	draw_squares(&all, (struct rect){room.x, room.y + taken, room.w, room.h - taken});
}

struct point chips_measure(const struct card *card, const struct roster *roster) {
	struct chips chips = {card, roster, .size = usual_size(card), .room = card->body};
	survey(&chips);
	fill_width(&chips);
	return (struct point){ceil((double)chips.columns * chip_width(&chips) * chips.size),
	                      ceil((double)count_rows(&chips) * 0.85 * ROOMY_HEIGHT * chips.size)};
}
