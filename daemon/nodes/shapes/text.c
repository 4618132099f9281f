#include "nodes/shapes/text.h"

#include "nodes/card.h"
#include "nodes/shapes/shape.h"
#include "protocol/limits.h"

#define SCROLL_EMS_A_SECOND 3
#define SCROLL_GAP_EMS 2

/* With no w, text scrolls across the rest of the frame. */
static struct rect box_of(const struct draw_context *context) {
	const struct record *record = context->record;
	struct rect box = draw_box(context);
	if (box.w == 0 && record_keyword(record, F_OVERFLOW) == TEXT_SCROLL &&
	    record_keyword(record, F_ALIGN) == TEXT_LEFT) {
		box.w = fmax(context->frame.x1 - draw_origin(context).x - box.x, 0);
	}
	return box;
}

static struct text_style style_of(const struct draw_context *context) {
	const char *font = record_text(context->record, F_FONT);
	return (struct text_style){
		.family = font ? font : context->theme->font,
		.size = draw_length(context, F_SIZE),
		.weight = (int)record_number(context->record, F_WEIGHT),
		.mono = context->mono || !record_boolean(context->record, F_AA),
		.italic = record_boolean(context->record, F_ITALIC),
		.markup = record_keyword(context->record, F_MARKUP),
	};
}

static struct text_box text_box_of(const struct record *record, struct rect rect) {
	return (struct text_box){
		.w = rect.w,
		.h = rect.h,
		.align = record_keyword(record, F_ALIGN),
		.valign = record_keyword(record, F_VALIGN),
		.overflow = record_keyword(record, F_OVERFLOW),
	};
}

static const struct text_layout *lay_out(const struct draw_context *context,
                                         struct text_style style, struct text_box box) {
	return text_layout_get(context->resources->fonts, &style, &box,
	                       record_text(context->record, F_TEXT), context->error);
}

const struct text_layout *text_shape_layout(const struct draw_context *context) {
	return lay_out(context, style_of(context), text_box_of(context->record, box_of(context)));
}

/* A tile's text is as large as a stat's value at most, or a title's size if it has its own size. */
static struct text_style tile_style(const struct card *card) {
	const struct draw_context *context = card->context;
	struct text_style style = style_of(context);
	if (!record_find(context->record, F_SIZE)) {
		style.size = floor(context->natural ? card_title_size(card)
		                                    : fmax(0.345 * card->unit, card->font_size));
	}
	return style;
}

/* Without a `size` or an `overflow`, it shrinks to fit for as long as it is legible, and is then
 * cut. */
static const struct text_layout *tile_layout(const struct card *card) {
	const struct record *record = card->record;
	struct text_style style = tile_style(card);
	struct text_box box = text_box_of(record, card->body);
	box.valign = record_find(record, F_VALIGN) ? box.valign : TEXT_MIDDLE;
	if (record_find(record, F_OVERFLOW)) {
		return lay_out(card->context, style, box);
	}
	box.overflow = record_find(record, F_SIZE) ? TEXT_ELLIPSIS : TEXT_SHRINK;
	const struct text_layout *layout = lay_out(card->context, style, box);
	if (!layout || layout->size >= fmin(style.size, MIN_FONT_SIZE)) {
		return layout;
	}
	text_layout_unref(layout);
	style.size = MIN_FONT_SIZE;
	box.overflow = TEXT_ELLIPSIS;
	return lay_out(card->context, style, box);
}

/* Text that is too long goes round, a whole pixel at a time, with its start after its end. */
static bool draw_scrolled(struct draw_context *context, const struct pen *pen,
                          const struct text_layout *layout, struct rect box,
                          struct text_effects *effects) {
	double speed = record_find(context->record, F_SCROLL_SPEED)
	                   ? draw_length(context, F_SCROLL_SPEED)
	                   : SCROLL_EMS_A_SECOND * layout->size;
	double travelled = context->seconds * speed;
	double lap = ceil(layout->bounds.w + SCROLL_GAP_EMS * layout->size);
	struct point corner = {box.x, box.y};
	draw_changes_in(context, (floor(travelled) + 1 - travelled) / speed);
	effects->scroll = -fmod(floor(travelled), lap);
	if (!text_layout_draw(context->drawing, pen, layout, corner, effects)) {
		return false;
	}
	effects->scroll += lap;
	return effects->scroll >= box.w ||
	       text_layout_draw(context->drawing, pen, layout, corner, effects);
}

/* A text with thousands of new glyphs takes several turns. A dry run makes do with the first. */
static bool draw(struct draw_context *context, const struct pen *pen,
                 const struct text_layout *layout, struct rect box, struct text_effects *effects) {
	bool scrolls = record_keyword(context->record, F_OVERFLOW) == TEXT_SCROLL && box.w > 0 &&
	               layout->bounds.w > box.w;
	bool finished = scrolls ? draw_scrolled(context, pen, layout, box, effects)
	                        : text_layout_draw(context->drawing, pen, layout,
	                                           (struct point){box.x, box.y}, effects);
	if (!finished && !context->dry_run) {
		context->pending = true;
		resources_retry_soon(context->resources);
	}
	return !context->pending;
}

/* `card` is NULL unless the text is a tile. */
static bool add_layout(struct draw_context *context, const struct card *card,
                       const struct text_layout *layout, struct rect box) {
	struct rect bounds = {box.x + layout->bounds.x, box.y + layout->bounds.y, layout->bounds.w,
	                      layout->bounds.h};
	struct draw_paint fill, outline;
	struct value themed;
	if (!draw_place(context, rect_center(bounds), (struct point){box.x, box.y}) ||
	    !draw_paint_init(&fill, context, card_shape_paint(context, &themed), bounds)) {
		return false;
	}
	bool added = draw_paint_init(&outline, context, record_get(context->record, F_STROKE), bounds);
	if (added) {
		double dashes[LIMIT_DASHES];
		uint32_t palette[TEXT_PALETTE_COLORS];
		struct text_effects effects = {
			.outline = outline.shows ? &outline.pen.paint : NULL,
			.stroke = draw_stroke_style(context, dashes),
			.may_pause = true,
			.shadow = record_boolean(context->record, F_SHADOW),
			.palette = record_keyword(context->record, F_MARKUP)
		                   ? theme_palette(context->theme, palette)
		                   : NULL,
		};
		struct paint halo;
		if (card && !record_find(context->record, F_STROKE) &&
		    !record_find(context->record, F_SHADOW)) {
			struct text_effects legible =
				card_text_effects(card, layout->size, fill.pen.paint, &halo);
			effects.outline = legible.outline;
			effects.stroke = legible.stroke;
			effects.shadow = legible.shadow;
		}
		added = draw(context, &fill.pen, layout, box, &effects);
		draw_paint_finish(&outline);
	}
	draw_paint_finish(&fill);
	return added;
}

static bool prepare_text(struct draw_context *context) {
	struct card card;
	if (context->tile) {
		card_open(&card, context, SEVERITY_OK);
		if (card.body.w < 1 || card.body.h < 1) {
			return true;
		}
	}
	const struct text_layout *layout =
		context->tile ? tile_layout(&card) : text_shape_layout(context);
	if (!layout) {
		return false;
	}
	struct rect box = context->tile ? card.body : draw_stand_upright(context, box_of(context));
	bool added = add_layout(context, context->tile ? &card : NULL, layout, box);
	text_layout_unref(layout);
	return added;
}

static struct point measure_text(struct draw_context *context) {
	struct card card;
	card_open(&card, context, SEVERITY_OK);
	struct text_box box = text_box_of(context->record, (struct rect){.w = fmax(card.body.w, 1)});
	const struct text_layout *layout = lay_out(context, tile_style(&card), box);
	struct point size = {0};
	if (layout) {
		size = (struct point){fmin(ceil(layout->bounds.w) + 1, box.w), ceil(layout->bounds.h)};
		text_layout_unref(layout);
	}
	return card_size_around(&card, size);
}

const struct node_type text_type = {
	.measure = measure_text, .keeps_size = true, .draw = prepare_text};
