#include "nodes/card.h"
#include "nodes/widgets/history.h"
#include "nodes/widgets/plain_text.h"

/* Type shrinks, while it stays legible, until a line of this many characters fits. */
#define WANTED_COLUMNS 42
#define MAX_LINES 500

static bool draw_log(struct draw_context *context) {
	struct card card;
	card_open(&card, context, SEVERITY_OK);
	struct history_window window = history_window(context->state, context->now);
	if (window.count == 0) {
		card_draw_nothing(&card);
		return true;
	}
	struct rect body = card.body;
	double size =
		CLAMP(body.w / (0.6 * WANTED_COLUMNS), 0.8 * card.font_size, 0.9 * card.font_size);
	struct text_style style = card_style(&card, fmax(size, MIN_FONT_SIZE), 0);
	style.family = "monospace";

	double cap = card_cap_height(&card, &style), lead = card.padding > 5 ? round(0.35 * size) : 0;
	double pitch = round(style.size * (card.padding > 5 ? 1.55 : 1.1));
	double room = body.h - lead - cap;
	size_t lines = (size_t)CLAMP(floor(room / pitch) + 1, 0, MAX_LINES);
	if (lines > 2) {
		pitch = fmin(floor(room / (double)(lines - 1)), 1.2 * pitch);
	}
	lines = MIN(lines, window.count);

	uint32_t color = theme_mix(card.colors.text, card.colors.muted, context->stale ? 0 : 0.4);
	for (size_t i = 0; i < lines; i++) {
		char text[1000];
		plain_text(text, sizeof text, value_text(history_entry(&window, window.count - lines + i)));
		card_text(&card, (struct label){style, text, TEXT_LEFT, body.w},
		          (struct point){body.x, body.y + lead + cap + (double)i * pitch},
		          card_value_paint(&card, color));
	}
	return true;
}

const struct node_type log_type = {
	.update = history_update,
	.encode = history_encode,
	.destroy = history_destroy,
	.draw = draw_log,
	.least_size = {104, 56}, /* Several words on several lines. */
};
