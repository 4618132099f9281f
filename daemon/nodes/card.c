#include "nodes/card.h"

#include "nodes/weather.h"
#include "render/glass.h"
#include "render/icon.h"
#include "render/view.h"

#define STRIP_HEIGHT 28

/* A tile's label fills more of a strip than that of a widget which was placed by hand. */
static double strip_font_size(const struct draw_context *context) {
	if (!context->tile) {
		return 0.4 * context->rect.h;
	}
	double height = fmin(context->rect.h, context->cell.y);
	struct sizes usual = sizes_choose(context->screen, sizes_usual_height(context->screen),
	                                  context->theme->font_size);
	return fmax(fmin(0.58 * height, 0.75 * usual.font_size), fmin(0.4 * height, 22));
}

/* On a large screen, a tile that the layout made low counts as low sooner. */
static bool is_strip(const struct draw_context *context) {
	double height = context->rect.h, width = context->cell.x;
	bool is_low = context->tile && height < 0.25 * sizes_usual_height(context->screen);
	return height < STRIP_HEIGHT || (height < 2 * STRIP_HEIGHT && width > 6 * height) ||
	       (is_low && width > 4.5 * height);
}

/* The screen's sizes, made smaller only in a box that has no room for them. */
static void choose_sizes(struct card *card) {
	const struct draw_context *context = card->context;
	const struct sizes *sizes = context->sizes;
	struct rect rect = context->rect;
	card->unit = sizes_tile_height(context->cell);
	card->strip = !context->natural && is_strip(context);
	card->alone = context->tile ? rect.w * rect.h > 0.75 * (double)box_area(context->theme->area)
	                            : !*card_label(card);
	card->font_size = fmin(sizes->font_size, round(fmax(7.2 + card->unit / 7, MIN_FONT_SIZE)));
	if (card->strip) {
		card->font_size = round(fmax(card->font_size, strip_font_size(context)));
	}
	card->padding = fmin(sizes->padding, fmax(round(0.15 * card->unit), 2));
	card->radius = sizes->radius;
}

/*
 * With no plate, contents line up with the edges of other tiles. On a group's plate, the tile has
 * half the padding and the group the other half.
 */
static struct rect find_body(const struct card *card) {
	struct rect rect = card->context->rect;
	double across = card->strip ? fmax(2, round(fmax(0.25 * rect.h, 0.6 * card->font_size - 4)))
	                            : card->padding;
	double down = card->padding;
	if (!card->plated) {
		across = card->context->on_plate ? ceil(across / 2) : 0;
		down = card->context->on_plate ? ceil(down / 2) : ceil(down / 5);
	}
	across = fmin(across, rect.w / 2);
	down = fmin(down, rect.h / 2);
	return (struct rect){rect.x + across, rect.y + down, rect.w - 2 * across, rect.h - 2 * down};
}

static bool has_plate(const struct draw_context *context) {
	const struct value *plate = record_find(context->record, F_PLATE);
	return plate ? plate->boolean : !context->on_plate && !context->type->arrange;
}

/* The whole plate turns red, which is seen from further away than any digits are. */
static void choose_critical_colors(struct theme *colors) {
	uint32_t crit = colors->crit;
	colors->tile = theme_is_light(colors->text)
	                   ? theme_mix(colors->tile, theme_mix(crit, 0xff300000, 0.62), 0.58)
	                   : theme_mix(colors->tile, crit, 0.26);
	colors->track = theme_mix(colors->tile, crit, 0.25);
	colors->muted = theme_mix(crit, colors->text, 0.58);
	colors->crit = theme_mix(crit, colors->text, 0.26);
}

static void choose_colors(struct card *card) {
	struct theme *colors = &card->colors;
	if (colors->mono && card->severity == SEVERITY_CRIT) {
		uint32_t inverse = colors->tile | 0xff000000;
		colors->tile = theme_ink(colors, colors->crit, colors->text);
		colors->inks = NULL;
		colors->text = colors->muted = colors->track = colors->accent = colors->crit = inverse;
		card->plated = true;
	} else if (colors->inks && card->severity == SEVERITY_WARN && colors->warn != colors->text) {
		/* Yellow ink is too pale for digits, so it fills the plate. */
		colors->tile = colors->warn;
		colors->accent = colors->warn = colors->text;
		colors->inks = NULL;
		card->plated = true;
	} else if (card->severity == SEVERITY_CRIT) {
		card->plated |= !record_find(card->record, F_PLATE);
		if (card->plated) {
			choose_critical_colors(colors);
		}
	}
	if (card->context->stale) {
		colors->text = colors->accent = card_tint(card, colors->text);
	}
}

/* A stale value cannot vouch for anything, but one that was critical must not look calmer. */
static enum severity choose_severity(const struct draw_context *context, enum severity severity) {
	const struct verdict *verdict = context->verdict;
	if (verdict->placeholder.shows) {
		severity = verdict->severity;
	} else if (*verdict->reason && severity < SEVERITY_UNKNOWN) {
		severity = SEVERITY_UNKNOWN;
	}
	return context->stale && severity != SEVERITY_CRIT ? SEVERITY_OK : severity;
}

void card_init(struct card *card, struct draw_context *context, enum severity severity) {
	*card = (struct card){
		.context = context,
		.record = context->record,
		.colors = *context->theme,
		.severity = choose_severity(context, severity),
		.icon = record_text(context->record, F_ICON),
		.plated = has_plate(context),
	};
	choose_sizes(card);
	card->body = find_body(card);
	choose_colors(card);
	card->on_picture = context->view->has_picture && !card->plated && !context->on_plate;
	if (card->on_picture && !context->stale) {
		card->colors.muted = theme_mix(card->colors.muted, card->colors.text, 0.8);
	}
}

void card_draw_plate(const struct card *card, struct paint paint) {
	if (!card->plated) {
		return;
	}
	const struct glass *glass = card->context->glass;
	bool is_glass = glass->blurred && paint.type == PAINT_SOLID && paint.color >> 24 < 255;
	bool is_tinted = is_glass && paint.color == glass->tint;
	if (is_glass) {
		card_fill(card, card->context->rect, card->radius, glass_paint(glass, is_tinted));
	}
	if (!is_tinted) {
		card_fill(card, card->context->rect, card->radius, paint);
	}
	if (card->colors.mono && card->padding > 2) {
		card_outline(card, card->context->rect, card->radius, card->context->theme->track);
	}
}

void card_open(struct card *card, struct draw_context *context, enum severity severity) {
	card_init(card, context, severity);
	card_draw_plate(card, paint_solid(card->colors.tile));
	card_draw_heading(card, card_label(card));
}

const char *card_label(const struct card *card) {
	const char *label = record_text(card->record, F_LABEL);
	return label ? label : record_is(card->record, OP_DRAWS) ? "" : record_text(card->record, F_ID);
}

uint32_t card_tint(const struct card *card, uint32_t color) {
	const struct theme *colors = &card->colors;
	if (colors->mono) {
		return card->context->stale ? colors->text : theme_ink(colors, color, colors->text);
	}
	return card->context->stale ? theme_mix(colors->muted, colors->tile, 0.42) : color;
}

uint32_t card_severity_color(const struct card *card, enum severity severity) {
	const struct theme *colors = &card->colors;
	const uint32_t by_severity[SEVERITY_COUNT] = {
		[SEVERITY_OK] = theme_series_color(card->context->theme, 1),
		[SEVERITY_MISSING] = colors->muted,
		[SEVERITY_UNKNOWN] = colors->warn,
		[SEVERITY_WARN] = colors->warn,
		[SEVERITY_CRIT] = colors->crit,
	};
	bool stays = severity == SEVERITY_CRIT && !colors->mono;
	return stays ? colors->crit : card_tint(card, by_severity[severity]);
}

struct paint card_own_paint(const struct card *card, uint32_t plain) {
	const struct paint *own = card->context->stale ? NULL : card->context->paint;
	if (own && card->colors.mono) {
		return paint_solid(own->type == PAINT_SOLID ? theme_ink(&card->colors, own->color, plain)
		                                            : plain);
	}
	return own ? *own : paint_solid(plain);
}

struct paint card_value_paint(const struct card *card, uint32_t plain) {
	if (severity_is_alarm(card->severity) && !card->context->stale) {
		return paint_solid(card_severity_color(card, card->severity));
	}
	return card_own_paint(card, plain);
}

const uint32_t *card_palette(const struct card *card, uint32_t palette[TEXT_PALETTE_COLORS]) {
	return card->context->stale ? NULL : theme_palette(card->context->theme, palette);
}

struct pen card_pen(const struct card *card, struct paint paint) {
	struct pen pen = card->context->pen;
	pen.paint = paint;
	pen.opacity /= card->context->dimming;
	pen.aliased |= card->colors.mono;
	/* Tall scripts and stacked accents must not reach a neighbour. */
	pen.clip = card->context->area;
	return pen;
}

void card_fill(const struct card *card, struct rect rect, double radius, struct paint paint) {
	if (rect.w > 0 && rect.h > 0) {
		struct pen pen = card_pen(card, paint);
		drawing_add_rect(card->context->drawing, &pen, rect, fmin(radius, fmin(rect.w, rect.h) / 2),
		                 0, FALLOFF_LINEAR);
	}
}

void card_outline(const struct card *card, struct rect rect, double radius, uint32_t color) {
	if (rect.w < 2 || rect.h < 2) {
		return;
	}
	struct pen pen = card_pen(card, paint_solid(color));
	struct path path;
	path_init(&path, card->context->resources->budget);
	path_add_rect(&path, (struct rect){rect.x + 0.5, rect.y + 0.5, rect.w - 1, rect.h - 1},
	              fmax(radius - 0.5, 0));
	drawing_add_stroke(card->context->drawing, &pen, &path, &(struct stroke){.thickness = 1});
	path_finish(&path);
}

struct text_style card_style(const struct card *card, double size, int weight) {
	return (struct text_style){
		.family = card->colors.font,
		.size = CLAMP(floor(size), 1, 10000),
		/* At one bit a pixel, small bold letters run together. */
		.weight = card->colors.mono && size < 12 ? 0 : weight,
		.tabular = true,
		.mono = card->colors.mono || card->context->mono || card->context->pen.aliased,
	};
}

double card_value_size(const struct card *card, double usual) {
	return record_find(card->record, F_WIDGET_SIZE)
	           ? length_field(card->context->screen, card->record, F_WIDGET_SIZE)
	           : usual;
}

struct text_style card_value_style(const struct card *card, double size, int usual_weight) {
	const struct value *weight = record_find(card->record, F_WIDGET_WEIGHT);
	return card_style(card, size, weight ? (int)weight->number : usual_weight);
}

enum text_align card_align(const struct card *card, enum text_align usual) {
	const struct value *align = record_find(card->record, F_WIDGET_ALIGN);
	return align ? (enum text_align)align->keyword : usual;
}

double card_share_size(const struct card *card, double fitted) {
	struct draw_context *context = card->context;
	if (!context->tile || record_find(card->record, F_WIDGET_SIZE)) {
		return fitted;
	}
	context->fitted_size = fitted;
	return context->shared_size > 0 ? fmin(context->shared_size, fitted) : fitted;
}

struct point card_measure_square(struct draw_context *context) {
	struct card card;
	card_open(&card, context, SEVERITY_OK);
	double side = fmin(fmin(card.body.w, card.body.h), sizes_natural_cell(context->sizes).y);
	return card_size_around(&card, (struct point){side, side});
}

const struct value *card_shape_paint(const struct draw_context *context, struct value *themed) {
	if (!context->tile || record_find(context->record, F_COLOR)) {
		return record_get(context->record, F_COLOR);
	}
	*themed = (struct value){sizeof *themed, VALUE_COLOR, F_COLOR, .color = context->theme->text};
	return themed;
}

void card_icon(const struct card *card, const char *name, struct rect box, uint32_t plain) {
	const struct value *own = record_find(card->record, F_ICON_COLOR);
	struct pen pen = card_pen(card, paint_solid(own ? card_tint(card, own->color)
	                                                : weather_icon_color(card, name, plain)));
	draw_icon(card->context, &pen, name, box);
}

struct rect card_icon_box(const struct card *card, const struct text_style *style,
                          struct point at) {
	double side = round(1.1 * style->size);
	return (struct rect){round(at.x), round(at.y - (card_cap_height(card, style) + side) / 2), side,
	                     side};
}
