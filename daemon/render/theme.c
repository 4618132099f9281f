#include "render/theme.h"

#include <stdlib.h>

#include "model/length.h"

#define BLACK 0xff000000
#define WHITE 0xffffffff
#define RED 0xffff0000
#define ORANGE 0xffff8000
#define AMBER 0xffffd000
#define GREEN 0xff00ff00
#define BLUE 0xff0000ff
/* The difference in luma that text and lines need from their tile. Yellow on white lacks it. */
#define LEAST_INK_CONTRAST 80

/* In the order background, tile, text, muted, track, accent, warn, crit. */
static const struct theme themes[] = {
	[THEME_DARK] = {0xff0d1016, 0xff171b23, 0xffeef1f6, 0xff8d97a8, 0xff272d39, 0xff4c9aff,
                    0xfff5b342, 0xffff5d5d},
	[THEME_LIGHT] = {0xffe9ecf2, WHITE, 0xff161b26, 0xff5f6b7e, 0xffe3e7ee, 0xff1f6feb, 0xffc77700,
                     0xffd92d3a},
	[THEME_GLASS] = {0xff2b3658, 0x8c0d1020, WHITE, 0xffd3d6e0, 0x2effffff, 0xff6cb0ff, 0xffffc966,
                     0xffff8f8f, .glass = true},
	[THEME_MONO] = {BLACK, BLACK, WHITE, WHITE, WHITE, WHITE, WHITE, WHITE, .mono = true},
	[THEME_PAPER] = {WHITE, WHITE, BLACK, BLACK, BLACK, BLACK, BLACK, BLACK, .mono = true},
};

static void override(uint32_t *color, const struct record *record, enum field_id field) {
	const struct value *value = record_find(record, field);
	if (value) {
		*color = value->kind == VALUE_COLOR ? value->color : 0;
	}
}

static struct box resolve_area(const struct value *list, struct box screen) {
	struct rect rect = length_rect(screen, list);
	rect = (struct rect){round(rect.x), round(rect.y), round(rect.w), round(rect.h)};
	return box_intersect(box_around(rect), screen);
}

uint32_t theme_ink(const struct theme *theme, uint32_t color, uint32_t plain) {
	uint32_t ink = theme->inks ? palette_match_hue(theme->inks, color) : 0;
	return ink && abs(tone_of(ink).luma - tone_of(theme->tile).luma) >= LEAST_INK_CONTRAST ? ink
	                                                                                       : plain;
}

static void take_inks(struct theme *theme, const struct palette *palette) {
	theme->inks = palette;
	theme->accent = theme_ink(theme, BLUE, theme->accent);
	theme->crit = theme_ink(theme, RED, theme->crit);
	theme->warn = palette_match_hue(palette, AMBER) ?: theme->warn;
}

/* Black and white alone may be a display that gives light. Any other palette is paper's. */
static int usual_theme(const struct palette *palette) {
	return palette && (palette->count > 2 || palette->has_colors) ? THEME_PAPER : THEME_MONO;
}

void theme_init(struct theme *theme, const struct record *record, struct box screen,
                bool mono_screen, const struct palette *palette) {
	const struct value *name = record ? record_find(record, F_THEME) : NULL;
	int kind = name ? name->keyword : mono_screen ? usual_theme(palette) : THEME_DARK;
	*theme = themes[kind];
	if (kind == THEME_PAPER && palette && palette->has_colors) {
		take_inks(theme, palette);
	}
	theme->area = screen;
	if (!record) {
		return;
	}
	override(&theme->background, record, F_THEME_BACKGROUND);
	override(&theme->tile, record, F_THEME_TILE);
	override(&theme->text, record, F_THEME_TEXT);
	override(&theme->muted, record, F_THEME_MUTED);
	override(&theme->track, record, F_THEME_TRACK);
	override(&theme->accent, record, F_THEME_ACCENT);
	override(&theme->warn, record, F_THEME_WARN);
	override(&theme->crit, record, F_THEME_CRIT);
	theme->font = record_text(record, F_FONT);
	theme->font_size = length_field(screen, record, F_THEME_SIZE);
	theme->covers_canvas = record_find(record, F_THEME_BACKGROUND);
	theme->layout = record_keyword(record, F_LAYOUT);
	theme->columns = (int)record_number(record, F_COLUMNS);
	const struct value *area = record_find(record, F_AREA);
	if (area) {
		theme->area = resolve_area(area, screen);
	}
}

uint32_t theme_series_color(const struct theme *theme, size_t series) {
	/* Amber and red come last, since they also mean warn and crit. */
	static const uint32_t colors[] = {
		0xff3ecf9a, 0xffb48cff, 0xffff8ac2, 0xff45d4e8, 0xffb9d957,
		0xffff9a5c, 0xffaab4c5, 0xff7d7dff, 0xff2f9e6e, 0xffd965e0,
		0xffc9a27e, 0xff2d93ad, 0xffe8d44d, 0xffa8cdff, 0xffe06c75,
	};
	if (series > 0 && theme->inks) {
		static const uint32_t hues[] = {GREEN, BLACK, ORANGE, BLUE};
		return theme_ink(theme, hues[(series - 1) % ARRAY_LENGTH(hues)], theme->text);
	}
	if (series == 0 || theme->mono) {
		return theme->accent;
	}
	uint32_t color = colors[(series - 1) % ARRAY_LENGTH(colors)];
	return theme_is_light(theme->text) ? color : theme_mix(color, BLACK, 0.2);
}

/* Black and white are the muted and the usual text, so that both show on any background. */
const uint32_t *theme_palette(const struct theme *theme, uint32_t palette[TEXT_PALETTE_COLORS]) {
	const uint32_t usual[TEXT_PALETTE_COLORS / 2] = {
		theme->muted,
		theme->crit,
		theme_series_color(theme, 1),
		theme->warn,
		theme->accent,
		theme_series_color(theme, 2),
		theme_series_color(theme, 4),
		theme->text,
	};
	for (size_t i = 0; i < ARRAY_LENGTH(usual); i++) {
		palette[i] = usual[i];
		palette[i + ARRAY_LENGTH(usual)] = i ? theme_mix(usual[i], theme->text, 0.25) : usual[i];
	}
	for (size_t i = 0; theme->inks && i < TEXT_PALETTE_COLORS; i++) {
		palette[i] = theme_ink(theme, palette[i], theme->text);
	}
	return theme->mono && !theme->inks ? NULL : palette;
}

uint32_t theme_mix(uint32_t from, uint32_t to, double share) {
	uint32_t mixed = 0;
	for (int shift = 0; shift < 32; shift += 8) {
		double a = from >> shift & 0xff, b = to >> shift & 0xff;
		mixed |= (uint32_t)lround(a + (b - a) * share) << shift;
	}
	return mixed;
}

bool theme_is_light(uint32_t color) {
	return 0.3 * (color >> 16 & 0xff) + 0.59 * (color >> 8 & 0xff) + 0.11 * (color & 0xff) > 135;
}
