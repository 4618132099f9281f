#include "nodes/controls/keypad.h"

#include <ctype.h>
#include <string.h>

#include "protocol/number.h"

#define COLUMNS 3
/* The line that shows the entry, as a share of a row of keys. */
#define ENTRY_HEIGHT 0.7

/* The names are those of a keyboard's keys, which can therefore be typed too. */
static const char *const pin_keys[] = {"1", "2", "3",         "4", "5",     "6", "7",
                                       "8", "9", "backspace", "0", "enter", NULL};
static const char *const number_keys[] = {"1", "2", "3", "4",         "5", "6",     "7", "8",
                                          "9", ".", "0", "backspace", "-", "enter", NULL};

static bool is_pin(const struct record *record) {
	return record_keyword(record, F_INPUT) == DIALOG_PIN;
}

static int count_rows(const struct record *record) {
	return is_pin(record) ? 4 : 5;
}

double keypad_aspect(const struct record *record) {
	return 0.26 * (count_rows(record) + ENTRY_HEIGHT);
}

static bool is_complete(const struct record *record, const char *typed) {
	size_t length = strlen(typed), digits = (size_t)record_number(record, F_DIGITS);
	return is_pin(record) ? length && (!digits || length == digits)
	                      : strpbrk(typed, "0123456789") != NULL;
}

static void draw_dots(const struct card *card, int typed, struct rect room) {
	int count = MAX((int)record_number(card->record, F_DIGITS), MAX(typed, 1));
	double pitch = floor(fmin(0.52 * room.h, room.w / count)), side = fmax(round(0.58 * pitch), 3);
	struct rect dot = {round(room.x + (room.w - (count - 1) * pitch - side) / 2),
	                   round(room.y + 0.4 * (room.h - side)), side, side};
	for (int i = 0; i < count; i++, dot.x += pitch) {
		if (i >= typed && card->colors.mono) {
			card_outline(card, dot, side / 2, card->colors.text);
		} else {
			card_fill(card, dot, side / 2,
			          paint_solid(
						  theme_mix(card->colors.track, card->colors.text, i < typed ? 1 : 0.12)));
		}
	}
}

static void draw_key(const struct card *card, struct control_part key, bool complete) {
	bool confirms = strcmp(key.name, "enter") == 0;
	uint32_t color = part_draw(card, key, confirms && complete ? FACE_ACCENT : FACE_PLAIN);
	double size = fmin(key.rect.h, key.rect.w);
	if (isdigit((unsigned char)*key.name) || *key.name == '.') {
		struct text_style style = card_style(card, fmax(0.47 * size, MIN_FONT_SIZE), CARD_MEDIUM);
		part_draw_caption(card, key.rect, NULL, key.name, style, color);
	} else {
		enum sign sign = confirms ? SIGN_CHECK : *key.name == '-' ? SIGN_MINUS : SIGN_BACKSPACE;
		part_draw_sign(card, sign, rect_center(key.rect), fmax(0.32 * size, 6), color);
	}
}

void keypad_draw(const struct card *card, const struct keypad *keypad, struct rect room) {
	struct draw_context *context = card->context;
	const char *typed = keypad ? keypad->typed : "";
	double gap = floor(card->padding / 2);
	struct point pitch = {(room.w + gap) / COLUMNS,
	                      (room.h + gap) / (count_rows(card->record) + ENTRY_HEIGHT)};
	struct rect entry = {room.x, room.y, room.w, round(ENTRY_HEIGHT * pitch.y)};
	if (is_pin(card->record)) {
		/* Neither a screenshot nor someone who looks on may see which key is used. */
		context->pressed_part = context->pressed_part > KEYPAD_PARTS ? context->pressed_part : 0;
		context->focused_part = context->concealed ? 0 : context->focused_part;
		draw_dots(card, (int)strlen(typed), entry);
	} else {
		entry.h -= gap;
		part_draw_caption(card, entry, NULL, *typed ? typed : "_",
		                  card_style(card, fmax(0.8 * entry.h, MIN_FONT_SIZE), CARD_BOLD),
		                  card->colors.text);
		entry.h += gap;
	}
	const char *const *names = is_pin(card->record) ? pin_keys : number_keys;
	for (int i = 0; names[i]; i++) {
		int row = i / COLUMNS, column = i % COLUMNS, end = names[i + 1] ? column + 1 : COLUMNS;
		double x = round(column * pitch.x), y = round(row * pitch.y);
		struct rect rect = {room.x + x, room.y + entry.h + y, round(end * pitch.x - gap) - x,
		                    round((row + 1) * pitch.y - gap) - y};
		draw_key(card, (struct control_part){i + 1, names[i], rect, 0.8 * card->radius},
		         is_complete(card->record, typed));
	}
}

static void put_answer(const struct control_input *input, const char *typed) {
	double number = 0;
	if (is_pin(input->record)) {
		value_put_data(input->new_value, VALUE_TEXT, F_WORD, typed, strlen(typed));
	} else if (number_scan(&typed, &number)) {
		value_put_number(input->new_value, VALUE_NUMBER, F_WORD, number + 0.0);
	}
}

struct control_reaction keypad_use(struct keypad *keypad, const struct control_input *input) {
	const char *key = input->target->name;
	char *typed = keypad->typed;
	size_t length = strlen(typed), most = (size_t)record_number(input->record, F_DIGITS);
	bool negative = *typed == '-';
	if (strcmp(key, "enter") == 0 && is_complete(input->record, typed)) {
		put_answer(input, typed);
		return (struct control_reaction){.closes = true};
	}
	if (strcmp(key, "backspace") == 0) {
		typed[length - (length > 0)] = '\0';
	} else if (*key == '-') {
		memmove(typed + !negative, typed + negative, length - negative + 1);
		*typed = (char)(negative ? *typed : '-');
	} else if (length - negative < (most ? most : LIMIT_DIGITS) &&
	           (isdigit((unsigned char)*key) || (*key == '.' && !strchr(typed, '.')))) {
		memcpy(typed + length, key, 2);
	}
	return (struct control_reaction){0};
}
