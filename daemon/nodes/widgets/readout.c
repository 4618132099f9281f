#include "nodes/widgets/readout.h"

#include <string.h>

#include "protocol/utf8.h"

/* The room that digits need, and words with their descenders, in ems. */
#define DIGIT_HEIGHT 0.78
#define WORD_HEIGHT 0.95
#define SHRINK_STEP 0.95

/* A readout as it is set at one size. */
struct setting {
	struct shown shown;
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
	double most = card->context->tile ? 1.45 * card->font_size : INFINITY;
	size = card_value_size(card, card->strip ? fmin(0.75 * rect.h, most) : size);
	/* A tile keeps its foot for a trend, a bar or a date, so that all values in a row are level. */
	struct rect room = card->body;
	if (!card->strip && !card->alone && !card->context->natural && *card_label(card)) {
		room.h -= CLAMP(room.h - 1.4 * size, 0, round(0.55 * size));
	}
	return (struct readout){
		.reading = reading,
		.room = room,
		.spare_below = card->body.h - room.h,
		.size = size,
		.align = card_align(card, card->strip   ? TEXT_RIGHT
	                              : card->alone ? TEXT_CENTER
	                                            : TEXT_LEFT),
		.shared = true,
		.paint = reading_paint(card, &reading.shown, card_own_paint(card, card->colors.text)),
	};
}

void readout_keep_above(struct readout *readout, double y) {
	double pixels = fmax(readout->room.y + readout->room.h - y, 0);
	readout->spare_below = 0;
	double spare = readout->room.h - DIGIT_HEIGHT * readout->size;
	readout->room.h -= CLAMP(2 * pixels - spare, 0, pixels);
}

static double total_width(const struct setting *setting) {
	return setting->width + setting->space + setting->unit_width;
}

static bool is_symbol(const char *unit) {
	return strcmp(unit, "%") == 0 || strcmp(unit, "°") == 0;
}

static bool has_digits(const struct shown *shown) {
	return strpbrk(shown->text, "0123456789");
}

static void set_at(struct setting *setting, const struct card *card, double size) {
	setting->style = card_value_style(card, size, CARD_BOLD);
	setting->style.tabular = has_digits(&setting->shown);
	setting->unit_style = card_style(card, fmax(0.4 * size, fmin(size, card->font_size)), 0);
	setting->width = card_text_width(card, &setting->style, setting->shown.text);
	setting->unit_width =
		setting->beside ? card_text_width(card, &setting->unit_style, setting->shown.unit) : 0;
	setting->space = setting->unit_width > 0
	                     ? ceil(size * (strcmp(setting->shown.unit, "°") == 0 ? 0.04 : 0.12))
	                     : 0;
}

static struct setting fit(const struct card *card, const struct readout *readout,
                          const struct shown *shown, double least) {
	struct setting setting = {*shown};
	setting.beside = !readout->unit_below || is_symbol(shown->unit) || strlen(shown->unit) < 2;
	double size =
		fmin(readout->size, readout->room.h / (shown->is_word ? WORD_HEIGHT : DIGIT_HEIGHT));
	least = fmin(size, least);
	set_at(&setting, card, size);
	while (total_width(&setting) > readout->room.w && size > least) {
		/* Coarse steps keep the size, and so the neighbours' too, from following each new value. */
		double steps = ceil(log(readout->room.w / total_width(&setting)) / log(SHRINK_STEP));
		size = fmax(fmin(size * pow(SHRINK_STEP, steps), size - 1), least);
		set_at(&setting, card, size);
	}
	return setting;
}

/* A long unit is cut before the number loses digits to it. */
static bool is_whole(const struct card *card, const struct setting *setting, double width) {
	double unit_width = fmin(setting->unit_width, fmax(width / 2, 2 * card->font_size));
	return setting->width + setting->space + unit_width <= width;
}

/* Cutting a number would make it another one, so one that is too long is rounded, then shrunk. */
static struct setting fit_whole(const struct card *card, const struct readout *readout) {
	const struct reading *reading = &readout->reading;
	struct setting setting = fit(card, readout, &reading->shown, card->font_size);
	for (int decimals = -1;
	     decimals <= 0 && !reading->shown.is_word && !is_whole(card, &setting, readout->room.w);
	     decimals++) {
		struct format shorter = reading->format;
		struct shown shown;
		shorter.si |= shorter.as == AS_NUMBER;
		shorter.decimals = decimals;
		format_show_number(&shorter, reading->shown.number, &shown);
		setting = fit(card, readout, &shown, card->font_size);
	}
	if (has_digits(&setting.shown) && !is_whole(card, &setting, readout->room.w)) {
		struct shown shown = setting.shown;
		setting = fit(card, readout, &shown, CARD_LEAST_DIGIT_SIZE);
	}
	return setting;
}

/* Where a stale value cannot be dimmed, it is struck out. */
static void strike_out(const struct card *card, struct rect box) {
	double thickness = fmax(1, round(box.h / 12));
	double y = box.y + floor((box.h - thickness) / 2);
	card_fill(card, (struct rect){box.x, y, box.w, thickness}, 0, paint_solid(card->colors.text));
}

/* A value that wraps may have the foot of the body too, which is otherwise kept free. */
static struct rect wrapping_room(const struct readout *readout) {
	struct rect room = readout->room;
	room.h += readout->spare_below;
	return room;
}

/* Lets a line break after a slash, and after the dots of an address, but not in a decimal. */
static void allow_breaks(char out[FORMAT_TEXT_BYTES], const struct shown *shown) {
	static const char zero_width_space[] = "\u200b";
	char text[FORMAT_TEXT_BYTES / sizeof zero_width_space];
	const char *dot = strchr(shown->text, '.');
	bool is_address = dot && strchr(dot + 1, '.') && !strpbrk(shown->text, " /");
	if (strlen(shown_join(shown, out, FORMAT_TEXT_BYTES)) >= sizeof text) {
		return;
	}
	shown_join(shown, text, sizeof text);
	for (const char *at = text; (*out++ = *at); at++) {
		if (at[1] && at[1] != ' ' && (*at == '/' || (*at == '.' && is_address))) {
			out = stpcpy(out, zero_width_space);
		}
	}
}

/* A phrase that one line would make small is better on several. */
static bool should_wrap(const struct card *card, const struct readout *readout,
                        const struct setting *setting) {
	double size = setting->style.size;
	bool cramped = size < 0.45 * readout->size || size < fmin(card->font_size, readout->size) ||
	               setting->width > readout->room.w;
	if (!cramped || !setting->shown.is_word || wrapping_room(readout).h < 2.6 * size) {
		return false;
	}
	char text[FORMAT_TEXT_BYTES];
	allow_breaks(text, &setting->shown);
	return text_can_wrap(card->context->resources->fonts, text);
}

/* Where not even the smallest type holds a text, it is cut before a run of digits and not in one.
 */
static void cut_between_numbers(struct setting *setting, const struct card *card, double width) {
	char *text = setting->shown.text;
	size_t length = utf8_valid_length(text, strnlen(text, (size_t)CLAMP(width, 0, 200)));
	while (length && setting->width > width) {
		length = utf8_valid_length(text, length - 1);
		while (length && strchr("0123456789.,", text[length]) &&
		       strchr("0123456789.,", text[length - 1])) {
			length--;
		}
		memcpy(text + length, "…", sizeof "…");
		set_at(setting, card, setting->style.size);
	}
}

double readout_fitted_size(const struct card *card, const struct readout *readout) {
	return fit_whole(card, readout).style.size;
}

struct point readout_measure(const struct card *card, const struct readout *readout) {
	struct setting setting = fit_whole(card, readout);
	const struct placeholder *placeholder = &card->context->verdict->placeholder;
	double width = placeholder->shows ? card_placeholder_width(card) : total_width(&setting);
	return (struct point){width, readout->size};
}

struct rect readout_draw(const struct card *card, const struct readout *readout) {
	struct rect room = readout->room;
	if (room.h < 5) {
		return (struct rect){room.x, room.y, 0, 0};
	}
	if (card->context->verdict->placeholder.shows) {
		card_draw_placeholder(card, room, readout->align);
		return room;
	}
	struct setting setting = fit_whole(card, readout);
	if (should_wrap(card, readout, &setting)) {
		struct text_style style =
			card_value_style(card, fmax(0.55 * readout->size, 1.5 * card->font_size), CARD_BOLD);
		style.tabular = setting.style.tabular;
		char text[FORMAT_TEXT_BYTES];
		allow_breaks(text, &setting.shown);
		room = room.h >= 2.6 * style.size ? room : wrapping_room(readout);
		card_paragraph(card, (struct label){style, text, readout->align}, room, readout->paint);
		return room;
	}
	if (has_digits(&setting.shown)) {
		cut_between_numbers(&setting, card, room.w);
	}
	if (readout->shared) {
		set_at(&setting, card, card_share_size(card, setting.style.size));
	}
	double width = fmin(total_width(&setting), room.w), cap = card_cap_height(card, &setting.style);
	struct rect box = {round(room.x + (room.w - width) * readout->align / 2),
	                   round(room.y + (room.h - cap) / 2), width, cap};
	struct point at = {box.x, box.y + cap};
	struct paint muted = paint_solid(card->colors.muted);
	bool missing = setting.shown.severity == SEVERITY_MISSING;
	width = card_text(card, (struct label){setting.style, setting.shown.text, TEXT_LEFT, room.w},
	                  at, missing ? muted : readout->paint);
	if (card->colors.mono && card->context->stale && !missing) {
		strike_out(card, (struct rect){box.x, box.y, width, cap});
	}

	struct label unit = {setting.unit_style, setting.shown.unit, TEXT_LEFT,
	                     box.w - width - setting.space};
	at.x += width + setting.space;
	if (setting.unit_width == 0) {
		unit = (struct label){setting.unit_style, setting.shown.unit, TEXT_CENTER, 0.8 * room.w};
		at = (struct point){room.x + room.w / 2, at.y + 1.35 * unit.style.size};
	} else if (strcmp(setting.shown.unit, "°") == 0) {
		at.y -= cap - card_cap_height(card, &unit.style);
	}
	card_text(card, unit, at, muted);
	return box;
}
