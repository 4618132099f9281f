#include "nodes/widgets/readout.h"

#include <stdio.h>
#include <string.h>

#include "protocol/utf8.h"

/* The room that digits need, and words with their descenders, in ems. */
#define DIGIT_HEIGHT 0.78
#define WORD_HEIGHT 0.95
#define SHRINK_STEP 0.95

/* A readout as it is set at one size. */
struct setting {
	struct numeral numeral;
	char unit[128];
	const char *word;
	bool beside; /* The unit is beside the number, and not below it. */
	struct text_style style, unit_style;
	double width, space, unit_width;
};

struct readout readout_in_body(const struct card *card, struct reading reading) {
	struct rect rect = card->context->rect;
	/* A tile that spans cells both ways, or has the screen to itself, is meant to stand out. */
	double unit = fmin(rect.h, rect.w / 1.25);

	if (card->context->natural || (card->context->tile && unit < 1.9 * card->unit)) {
		unit = card->unit;
	}
	double size = fmax((card->alone ? 0.5 : 0.335) * unit, fmin(0.6 * unit, 30));
	return (struct readout){
		.reading = reading,
		.room = card->body,
		.size = card_value_size(card, card->strip ? 0.75 * rect.h : size),
		.align = card_align(card, card->strip   ? TEXT_RIGHT
	                              : card->alone ? TEXT_CENTER
	                                            : TEXT_LEFT),
		.shared = true,
		.paint = card_value_paint(card, card->colors.text),
	};
}

void readout_keep_clear(struct readout *readout, double pixels) {
	double spare = readout->room.h - DIGIT_HEIGHT * readout->size;
	readout->room.h -= CLAMP(2 * pixels - spare, 0, pixels);
}

static const char *text_of(const struct setting *setting) {
	return setting->word ? setting->word : setting->numeral.digits;
}

static double total_width(const struct setting *setting) {
	return setting->width + setting->space + setting->unit_width;
}

static bool is_symbol(const char *unit) {
	return strcmp(unit, "%") == 0 || strcmp(unit, "°") == 0;
}

static void set_at(struct setting *setting, const struct card *card, double size) {
	setting->style = card_value_style(card, size, CARD_BOLD);
	setting->style.tabular = strpbrk(text_of(setting), "0123456789");
	setting->unit_style = card_style(card, fmax(0.4 * size, fmin(size, card->font_size)), 0);
	setting->width = card_text_width(card, &setting->style, text_of(setting));
	setting->unit_width =
		setting->beside ? card_text_width(card, &setting->unit_style, setting->unit) : 0;
	setting->space =
		setting->unit_width > 0 ? ceil(size * (is_symbol(setting->unit) ? 0.04 : 0.12)) : 0;
}

static struct setting fit(const struct card *card, const struct readout *readout,
                          struct notation notation) {
	const struct reading *reading = &readout->reading;
	struct setting setting = {reading_format(reading->number, notation), .word = reading->word};
	if (reading->word || !isnan(reading->number)) {
		snprintf(setting.unit, sizeof setting.unit, "%s%s", setting.numeral.prefix, reading->unit);
		setting.unit[utf8_valid_length(setting.unit, strlen(setting.unit))] = '\0';
	}
	setting.beside = !readout->unit_below || is_symbol(setting.unit) || !*reading->unit;
	double size =
		fmin(readout->size, readout->room.h / (reading->word ? WORD_HEIGHT : DIGIT_HEIGHT));
	double least = fmin(size, card->font_size);
	set_at(&setting, card, size);
	while (total_width(&setting) > readout->room.w && size > least) {
		/* Coarse steps keep the size, and so the neighbours' too, from following each new value. */
		double steps = ceil(log(readout->room.w / total_width(&setting)) / log(SHRINK_STEP));
		size = fmax(fmin(size * pow(SHRINK_STEP, steps), size - 1), least);
		set_at(&setting, card, size);
	}
	return setting;
}

/* Cutting a number would make it another one, so one that is too long is rounded instead. */
static struct setting fit_whole(const struct card *card, const struct readout *readout) {
	const struct notation notations[] = {readout->reading.notation, {-1, true}, {0, true}};
	struct setting setting;
	for (size_t i = 0; i < ARRAY_LENGTH(notations); i++) {
		setting = fit(card, readout, notations[i]);
		/* A long unit is cut before the number loses digits to it. */
		double unit_width =
			fmin(setting.unit_width, fmax(readout->room.w / 2, 2 * card->font_size));
		if (setting.word || setting.width + setting.space + unit_width <= readout->room.w) {
			break;
		}
	}
	return setting;
}

/* Where a stale value cannot be dimmed, it is struck out. */
static void strike_out(const struct card *card, struct rect box) {
	double thickness = fmax(1, round(box.h / 12));
	double y = box.y + floor((box.h - thickness) / 2);
	card_fill(card, (struct rect){box.x, y, box.w, thickness}, 0, paint_solid(card->colors.text));
}

/* A phrase that one line would make small is better on several. */
static bool should_wrap(const struct card *card, const struct readout *readout,
                        const struct setting *setting) {
	bool cramped = setting->style.size < 0.45 * readout->size || setting->width > readout->room.w;
	return cramped && setting->word && strchr(setting->word, ' ') && !*setting->unit &&
	       readout->room.h >= 2.6 * card->font_size;
}

struct point readout_measure(const struct card *card, const struct readout *readout) {
	struct setting setting = fit_whole(card, readout);
	return (struct point){total_width(&setting), readout->size};
}

struct rect readout_draw(const struct card *card, const struct readout *readout) {
	struct rect room = readout->room;
	if (room.h < 5) {
		return (struct rect){room.x, room.y, 0, 0};
	}
	struct setting setting = fit_whole(card, readout);
	if (should_wrap(card, readout, &setting)) {
		struct text_style style =
			card_value_style(card, fmax(0.55 * readout->size, 1.5 * card->font_size), CARD_BOLD);
		style.tabular = setting.style.tabular;
		card_paragraph(card, (struct label){style, setting.word, readout->align}, room,
		               readout->paint);
		return room;
	}
	if (readout->shared) {
		set_at(&setting, card, card_share_size(card, setting.style.size));
	}
	double width = fmin(total_width(&setting), room.w), cap = card_cap_height(card, &setting.style);
	struct rect box = {round(room.x + (room.w - width) * readout->align / 2),
	                   round(room.y + (room.h - cap) / 2), width, cap};
	struct point at = {box.x, box.y + cap};
	struct paint muted = paint_solid(card->colors.muted);
	bool missing = !setting.word && isnan(readout->reading.number);
	width = card_text(card, (struct label){setting.style, text_of(&setting), TEXT_LEFT, room.w}, at,
	                  missing ? muted : readout->paint);
	if (card->colors.mono && card->context->stale && !missing) {
		strike_out(card, (struct rect){box.x, box.y, width, cap});
	}

	struct label unit = {setting.unit_style, setting.unit, TEXT_LEFT,
	                     box.w - width - setting.space};
	at.x += width + setting.space;
	if (setting.unit_width == 0) {
		unit = (struct label){setting.unit_style, setting.unit, TEXT_CENTER, 0.8 * room.w};
		at = (struct point){room.x + room.w / 2, at.y + 1.35 * unit.style.size};
	} else if (strcmp(setting.unit, "°") == 0) {
		at.y -= cap - card_cap_height(card, &unit.style);
	}
	card_text(card, unit, at, muted);
	return box;
}
