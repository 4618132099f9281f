#include "nodes/controls/parts.h"

#include "render/place.h"

#define WHITE 0xffffffff
#define DISABLED_OPACITY 0.4

static void stroke_path(const struct card *card, double thickness, uint32_t color) {
	struct pen pen = card_pen(card, paint_solid(color));
	struct stroke stroke = {thickness, CAP_ROUND, JOIN_ROUND};
	drawing_add_stroke(card->context->drawing, &pen, &card->context->resources->path, &stroke);
}

void part_stroke(const struct card *card, struct rect rect, double radius, double thickness,
                 uint32_t color) {
	rect = rect_inflate(rect, -thickness / 2);
	if (rect.w > 0 && rect.h > 0) {
		path_add_rect(draw_path(card->context), rect,
		              CLAMP(radius - thickness / 2, 0, fmin(rect.w, rect.h) / 2));
		stroke_path(card, thickness, color);
	}
}

/* Two rings of opposite colours, so that one of them shows on any face. */
void part_draw_ring(const struct card *card, struct rect rect, double radius, int weight) {
	const struct theme *theme = card->context->theme;
	double thickness = fmax(round(card->font_size / 7), 2) * weight;
	part_stroke(card, rect, radius, thickness + 1, theme->tile | OPAQUE_BLACK);
	part_stroke(card, rect, radius, thickness, theme->text);
}

void part_add_target(const struct draw_context *context, const struct target *target) {
	bool takes_touch = !context->disabled || target->kind == TARGET_SCROLLING;
	if (context->targets && takes_touch && !box_empty(target->box)) {
		buffer_append(context->targets, target, sizeof *target);
	}
}

void part_dim_if_disabled(const struct card *card) {
	if (card->context->disabled && !card->colors.mono) {
		/* A stale card is dim already, and must stay legible. */
		card->context->pen.opacity *= card->context->stale ? 0.75 : DISABLED_OPACITY;
	}
}

void part_cross_out_if_disabled(const struct card *card, struct rect rect, double radius) {
	if (!card->context->disabled || !card->colors.mono) {
		return;
	}
	rect = rect_inflate(rect, -0.3 * fmin(radius, fmin(rect.w, rect.h) / 2));
	/* Two lines of opposite colours, so that one of them shows on any face. */
	for (int y = 0; y < 2; y++) {
		struct path *path = draw_path(card->context);
		path_move_to(path, (struct point){rect.x, rect.y + rect.h - y});
		path_line_to(path, (struct point){rect.x + rect.w, rect.y + 1 - y});
		stroke_path(card, 1, y ? card->colors.text : card->colors.tile | OPAQUE_BLACK);
	}
}

void part_add(const struct card *card, struct control_part part) {
	struct draw_context *context = card->context;
	part_cross_out_if_disabled(card, part.rect, part.radius);
	if (part.number == context->focused_part && !context->disabled) {
		part_draw_ring(card, part.rect, part.radius, context->adjusting ? 2 : 1);
	}
	double middle = part.rect.y + part.rect.h / 2;
	struct point from = {part.rect.x + part.inset, middle};
	struct point to = {part.rect.x + part.rect.w - part.inset, middle};
	struct target target = {part.kind,
	                        part.number,
	                        part.name,
	                        draw_project(context, part.rect),
	                        matrix_apply(context->pen.transform, from),
	                        matrix_apply(context->pen.transform, to)};
	part_add_target(context, &target);
}

void part_add_whole(const struct card *card) {
	part_add(card, (struct control_part){1, NULL, card->context->rect, card->radius});
}

uint32_t part_accent(const struct card *card) {
	struct paint paint = card_own_paint(card, card->colors.accent);
	return paint.type == PAINT_SOLID ? paint.color : card->colors.accent;
}

static uint32_t draw_mono_face(const struct card *card, struct control_part part,
                               enum part_face face, bool pressed) {
	const struct theme *colors = &card->colors;
	if ((face >= FACE_RAISED) != pressed) {
		card_fill(card, part.rect, part.radius, paint_solid(colors->text));
		return colors->tile | OPAQUE_BLACK;
	}
	if (face != FACE_NONE) {
		card_outline(card, part.rect, fmin(part.radius, fmin(part.rect.w, part.rect.h) / 2),
		             colors->text);
	}
	return colors->text;
}

static uint32_t draw_face(const struct card *card, struct control_part part, enum part_face face,
                          bool pressed) {
	const struct theme *colors = &card->colors;
	uint32_t color = face == FACE_ACCENT   ? part_accent(card)
	                 : face == FACE_RAISED ? theme_mix(colors->track, part_accent(card), 0.16)
	                                       : colors->track;
	if (face == FACE_NONE && !pressed) {
		return colors->muted;
	}
	card_fill(card, part.rect, part.radius,
	          paint_solid(theme_mix(color, colors->text, pressed ? 0.22 : 0)));
	bool is_pale = theme_is_light(theme_mix(color, OPAQUE_BLACK, 0.2));
	return face != FACE_ACCENT ? colors->text : is_pale ? OPAQUE_BLACK : WHITE;
}

uint32_t part_draw(const struct card *card, struct control_part part, enum part_face face) {
	bool pressed = part.number == card->context->pressed_part;
	uint32_t color = (card->colors.mono ? draw_mono_face : draw_face)(card, part, face, pressed);
	part_add(card, part);
	return color;
}

void part_draw_sign(const struct card *card, enum sign sign, struct point center, double size,
                    uint32_t color) {
	/* The corners of each sign's lines, in twentieths of its size from its centre. */
	static const struct {
		int count;
		struct {
			bool starts;
			signed char x, y;
		} corners[10];
	} signs[] = {
		[SIGN_MINUS] = {2, {{true, -10, 0}, {false, 10, 0}}},
		[SIGN_PLUS] = {4, {{true, -10, 0}, {false, 10, 0}, {true, 0, -10}, {false, 0, 10}}},
		[SIGN_CHECK] = {3, {{true, -10, 1}, {false, -4, 7}, {false, 10, -7}}},
		[SIGN_CROSS] = {4, {{true, -8, -8}, {false, 8, 8}, {true, 8, -8}, {false, -8, 8}}},
		[SIGN_BEFORE] = {3, {{true, 5, -10}, {false, -5, 0}, {false, 5, 10}}},
		[SIGN_AFTER] = {3, {{true, -5, -10}, {false, 5, 0}, {false, -5, 10}}},
		[SIGN_BACKSPACE] = {10,
	                        {{true, -14, 0},
	                         {false, -7, -9},
	                         {false, 12, -9},
	                         {false, 12, 9},
	                         {false, -7, 9},
	                         {false, -14, 0},
	                         {true, -2, -4},
	                         {false, 6, 4},
	                         {true, 6, -4},
	                         {false, -2, 4}}},
	};
	double thickness = fmax(round(size / 10), 1), offset = fmod(thickness, 2) / 2;
	struct path *path = draw_path(card->context);
	for (int i = 0; i < signs[sign].count; i++) {
		struct point at = {round(center.x) + offset + round(signs[sign].corners[i].x * size / 20),
		                   round(center.y) + offset + round(signs[sign].corners[i].y * size / 20)};
		(signs[sign].corners[i].starts ? path_move_to : path_line_to)(path, at);
	}
	stroke_path(card, thickness, color);
}

double part_draw_caption(const struct card *card, struct rect rect, const char *icon,
                         const char *text, struct text_style style, uint32_t color) {
	double room = rect.w - fmin(card->padding, 0.1 * rect.w);
	double indent = icon ? 1.4 : 0, ems = indent + card_text_width(card, &style, text) / style.size;
	style.size = fmax(floor(CLAMP(room / ems, 0.7 * style.size, style.size)), MIN_FONT_SIZE);
	style.tabular = false;
	/* With no room for both, the icon says more than the first letters would. */
	if (icon && (!*text || ems * style.size > 1.3 * room)) {
		text = "";
		indent = 1.1;
	}
	indent = round(indent * style.size);
	double width = fmin(indent + card_text_width(card, &style, text), room);
	struct point at = {rect.x + (rect.w - width) / 2,
	                   rect.y + (rect.h + card_cap_height(card, &style)) / 2};
	if (icon) {
		card_icon(card, icon, card_icon_box(card, &style, at), color);
	}
	card_text(card, (struct label){style, text, TEXT_LEFT, room - indent},
	          (struct point){at.x + indent, at.y}, paint_solid(color));
	return at.x + width;
}
