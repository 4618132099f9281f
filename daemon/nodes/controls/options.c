#include "nodes/controls/options.h"

#include <string.h>
#include <strings.h>

#include "format/map.h"
#include "nodes/mark.h"

/* In ems. A fingertip needs about this much on a screen that is meant to be read at arm's length.
 */
#define FINGER_HEIGHT 2.2
#define LEAST_HEIGHT 1.5

void options_set_names(struct option_list *options, const struct value *list) {
	options->count = 0;
	value_for_each(name, list) {
		options->names[options->count++] = value_text(name);
	}
}

int options_find(const struct option_list *options, const char *name) {
	for (int i = 0; name && i < options->count; i++) {
		if (strcasecmp(options->names[i], name) == 0) {
			return i;
		}
	}
	return -1;
}

static const char *caption_of(const struct option_list *options, int index) {
	if (options->captions[index]) {
		return options->captions[index];
	}
	struct {
		struct value head;
		char text[LIMIT_NAME_BYTES + 1];
	} name = {{sizeof name, VALUE_TEXT, .length = strlen(options->names[index])}};
	memcpy(name.text, options->names[index], name.head.length);
	const struct record *entry = map_find(options->map, &name.head);
	const char *text = entry ? record_text(entry, F_MAP_TEXT) : NULL;
	return text ? text : options->names[index];
}

static const char *icon_of(const struct option_list *options, int index) {
	if (options->icons) {
		value_for_each(icon, options->icons) {
			if (index-- == 0) {
				return value_text(icon);
			}
		}
	}
	return NULL;
}

double options_widest(const struct card *card, const struct option_list *options) {
	double width = 0;
	for (int i = 0; i < options->count; i++) {
		width = fmax(width, card_text_width(card, &options->style, caption_of(options, i)));
	}
	return width + (options->icons ? 2.4 : 1) * options->style.size;
}

int options_columns(const struct card *card, const struct option_list *options, double width) {
	double fit =
		floor((width + options->gap) / (0.85 * options_widest(card, options) + options->gap));
	double rows = ceil(options->count / fmax(fit, 1));
	return (int)ceil(options->count / rows);
}

struct point options_measure(const struct card *card, const struct option_list *options) {
	return (struct point){options->count * (options_widest(card, options) + options->gap) -
	                          options->gap,
	                      round(FINGER_HEIGHT * options->style.size)};
}

void options_draw_caption(const struct card *card, struct rect rect, const char *icon,
                          struct label label, enum severity mark, uint32_t color) {
	double cap = card_cap_height(card, &label.style), space = round(0.35 * label.style.size);
	rect.w -= severity_is_alarm(mark) ? fmin(mark_size(cap) + space, rect.w - 1) : 0;
	double end = part_draw_caption(card, rect, icon, label.text, label.style, color);
	if (severity_is_alarm(mark)) {
		mark_draw(card, mark,
		          (struct point){round(end + space), round(rect.y + (rect.h + cap) / 2)}, cap,
		          card->colors.mono ? color : card_severity_color(card, mark));
	}
}

void options_draw(const struct card *card, const struct option_list *options, struct rect room) {
	if (!options->count) {
		return;
	}
	double gap = options->gap;
	double most_rows = fmax(floor((room.h + gap) / (LEAST_HEIGHT * options->style.size + gap)), 1);
	int columns =
		(int)fmax(options_columns(card, options, room.w), ceil(options->count / most_rows));
	int rows = (options->count + columns - 1) / columns;
	struct point pitch = {(room.w + gap) / columns, (room.h + gap) / rows};
	for (int i = 0; i < options->count; i++) {
		int row = i / columns, column = i % columns;
		double x = round(column * pitch.x), y = round(row * pitch.y);
		struct rect rect = {room.x + x, room.y + y, round((column + 1) * pitch.x - gap) - x,
		                    round((row + 1) * pitch.y - gap) - y};
		struct control_part part = {i + 1, options->names[i], rect, 0.8 * card->radius};
		uint32_t color =
			part_draw(card, part, i == options->current ? options->current_face : options->face);
		options_draw_caption(card, rect, icon_of(options, i),
		                     (struct label){options->style, caption_of(options, i)},
		                     options->marks[i], color);
	}
}

bool options_check(const struct node_change *change, enum field_id field) {
	struct option_list options = {0};
	if (record_find(change->record, field)) {
		options_set_names(&options, record_find(change->record, field));
	}
	for (int i = 0; i < options.count; i++) {
		if (options_find(&options, options.names[i]) != i) {
			return error_set(change->error, ERROR_BAD_VALUE, fields[field].name,
			                 "%s has \"%s\" twice", fields[field].name, options.names[i]);
		}
	}
	return true;
}
