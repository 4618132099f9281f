#include "render/glass.h"

#include "images/blur.h"
#include "images/downscaler.h"
#include "render/compose.h"

/* The copy has about this many pixels on its shorter side, so the blur looks alike on any screen.
 */
#define SHORTER_SIDE 108
#define BLUR_RADIUS 3
/* The blur is far wider than the gaps between the rows that are sampled. */
#define SAMPLED_ROWS 2

static int sampled_rows(const struct glass *glass) {
	return MIN(SAMPLED_ROWS, glass->scale);
}

void glass_finish(struct glass *glass) {
	downscaler_destroy(glass->downscaler);
	bitmap_unref(glass->blurred);
	bitmap_unref(glass->tinted);
	bitmap_unref(glass->ends[0]);
	bitmap_unref(glass->ends[1]);
	*glass = (struct glass){0};
}

void glass_follow_theme(struct view *view) {
	struct glass *glass = &view->glass;
	struct box screen = view->screen;
	glass_finish(glass);
	if (!view->theme.glass || box_empty(screen)) {
		return;
	}
	int scale = glass->scale = MAX(MIN(screen.x1, screen.y1) / SHORTER_SIDE, 1);
	int width = (screen.x1 + scale - 1) / scale, height = (screen.y1 + scale - 1) / scale;
	glass->tint = view->theme.tile;
	int rows = height * sampled_rows(glass);
	struct image_view small = {{0, 0, width * scale, rows}, width, height};
	glass->downscaler =
		downscaler_create(view->resources->budget, &small, screen.x1, rows, ORIENTATION_UPRIGHT);
	glass->tinted = bitmap_create(view->resources->budget, BITMAP_ARGB, width, height);
	for (int i = 0; i < 2; i++) {
		glass->ends[i] = bitmap_create(view->resources->budget, BITMAP_ARGB, width, height);
	}
	if (glass->downscaler && glass->tinted && glass->ends[0] && glass->ends[1]) {
		glass->blurred = downscaler_result(glass->downscaler);
		glass->blurred->opaque = glass->tinted->opaque = true;
	} else {
		glass_finish(glass);
	}
}

static bool is_under_tiles(const struct view_node *view_node) {
	return !view_node ||
	       !(record_has_box(view_node->node->record) || node_is_overlay(view_node->node));
}

static uint64_t fold(uint64_t sum, uint64_t value) {
	return (sum ^ value) * 0x100000001b3 + 1;
}

/* A checksum of what lies under the tiles. Given a `fade`, it ignores how far that has come. */
static uint64_t sum_of_source(const struct view *view, size_t layers, const struct fade *fade) {
	uint64_t sum = fold(fold(1, view->canvas.revision), box_area(view->backdrop.bounds));
	for (size_t i = 0; i < layers; i++) {
		const struct view_node *layer = view->stack[i];
		if (layer) {
			sum = fold(fold(sum, layer->node->serial),
			           fade && layer->fade == fade ? fade->revision : layer->revision);
		}
	}
	return sum;
}

static struct fade *find_fade(const struct view *view, size_t layers) {
	for (size_t i = 0; i < layers; i++) {
		if (view->stack[i] && view->stack[i]->fade) {
			return view->stack[i]->fade;
		}
	}
	return NULL;
}

static void shrink_row(const struct view *view, size_t layers, int y) {
	const struct glass *glass = &view->glass;
	int scale = glass->scale, rows = sampled_rows(glass);
	for (int row = 0; row < rows; row++) {
		int top = MIN(y * scale + (2 * row + 1) * scale / (2 * rows), view->screen.y1 - 1);
		struct box band = {0, top, view->screen.x1, top + 1};
		downscaler_add_row(glass->downscaler, view_compose_layers(view, band, layers).pixels);
	}
}

/* Makes `blurred` afresh, or goes on with it if the last call was for that `source` too. */
static enum progress blur(struct view *view, size_t layers, uint64_t source, double deadline) {
	struct glass *glass = &view->glass;
	if (source != glass->begun || glass->next_row == glass->blurred->height) {
		glass->begun = source;
		glass->next_row = 0;
		downscaler_rewind(glass->downscaler);
	}
	while (glass->next_row < glass->blurred->height) {
		shrink_row(view, layers, glass->next_row++);
		if (clock_now() > deadline && glass->next_row < glass->blurred->height) {
			return PROGRESS_MORE;
		}
	}
	blur_bitmap(glass->blurred, BLUR_RADIUS, view->resources->budget);
	return PROGRESS_DONE;
}

/* The blur of a mix is the mix of the blurs, so each end of a cross-fade is blurred just once. */
static enum progress mix_ends(struct view *view, size_t layers, struct fade *fade,
                              double deadline) {
	struct glass *glass = &view->glass;
	struct surface blurred = bitmap_surface(glass->blurred),
				   ends[2] = {bitmap_surface(glass->ends[0]), bitmap_surface(glass->ends[1])};
	for (double share = fade->share; glass->end_count < 2; glass->end_count++) {
		fade->share = glass->end_count;
		enum progress progress =
			blur(view, layers, fold(glass->unfaded, glass->end_count), deadline);
		fade->share = share;
		if (progress == PROGRESS_MORE) {
			return progress;
		}
		surface_copy(&ends[glass->end_count], &blurred);
	}
	struct mix mix = mix_of_two(ends[0], ends[1], fade->share, blurred);
	mix_store(&mix);
	return PROGRESS_DONE;
}

enum progress glass_refresh(struct view *view, double deadline) {
	struct glass *glass = &view->glass;
	size_t layers = 0;
	while (glass->blurred && layers < view->stack_count && is_under_tiles(view->stack[layers])) {
		layers++;
	}
	if (!glass->blurred || layers == view->stack_count) {
		return PROGRESS_DONE;
	}
	uint64_t source = sum_of_source(view, layers, NULL);
	if (source == glass->source) {
		return PROGRESS_DONE;
	}
	glass->source = 0;
	struct fade *fade = find_fade(view, layers);
	uint64_t unfaded = sum_of_source(view, layers, fade);
	bool only_fades = fade && unfaded == glass->unfaded;
	if ((only_fades ? mix_ends(view, layers, fade, deadline)
	                : blur(view, layers, source, deadline)) == PROGRESS_MORE) {
		return PROGRESS_MORE;
	}
	glass->source = source;
	glass->unfaded = unfaded;
	glass->end_count = only_fades ? glass->end_count : 0;
	struct surface blurred = bitmap_surface(glass->blurred), tinted = bitmap_surface(glass->tinted);
	surface_copy(&tinted, &blurred);
	surface_blend(&tinted, glass->tint);
	/* Every plate is painted again, so no drawing has to be prepared for the new pixels. */
	for (size_t i = layers; i < view->stack_count; i++) {
		if (!is_under_tiles(view->stack[i])) {
			view_node_damage(view->stack[i]);
		}
	}
	return PROGRESS_DONE;
}
