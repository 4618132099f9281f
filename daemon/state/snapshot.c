#include "state/snapshot.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "protocol/color.h"
#include "protocol/encode.h"
#include "protocol/json_writer.h"
#include "scene/declaration.h"
#include "scene/lighting.h"
#include "scene/loading.h"
#include "state/canvas_png.h"
#include "state/line_sum.h"

#define SPILL_BYTES (2 << 20)

void snapshot_finish(struct snapshot *snapshot, int folder) {
	folder_stream_end(folder, &snapshot->spilled, NULL, NULL);
	manifest_finish(&snapshot->manifest);
	buffer_finish(&snapshot->lines);
	for (int i = 0; i < MAX_SCREENS; i++) {
		free(snapshot->pixels[i].pixels);
	}
	*snapshot = (struct snapshot){0};
}

static struct buffer *open_line(struct snapshot *snapshot) {
	snapshot->line_start = snapshot->lines.length;
	json_open(&snapshot->lines, NULL, '{');
	return &snapshot->lines;
}

static void close_line(struct snapshot *snapshot) {
	line_sum_close(&snapshot->lines, snapshot->line_start);
}

static void put_image(struct snapshot *snapshot, struct image *image) {
	json_put_number(&snapshot->lines, "image", snapshot->manifest.image_count);
	snapshot->lines.failed |= !manifest_add_image(&snapshot->manifest, &snapshot->budget, image);
}

static void take_named_images(struct snapshot *snapshot, const struct resources *resources) {
	for (size_t i = 0; i < resources->named_images.by_name.count; i++) {
		const struct named_image *entry = resources->named_images.by_name.entries[i].item;
		json_put_string(open_line(snapshot), "name", entry->name);
		put_image(snapshot, entry->image);
		if (entry->unloaded) {
			json_put_boolean(&snapshot->lines, "unloaded", true);
		}
		close_line(snapshot);
	}
}

static bool copy_pixels(struct surface *copy, const struct canvas *canvas) {
	struct box area = canvas->surface.area;
	if (!memchr(canvas->real_rows, true, area.y1)) {
		return true;
	}
	*copy = (struct surface){reallocarray(NULL, box_area(area), sizeof(uint32_t)), area.x1, area};
	if (copy->pixels) {
		canvas_read(canvas, copy);
	}
	return copy->pixels;
}

static void close_screen_line(struct snapshot *snapshot, const struct view *view) {
	json_close(&snapshot->lines, '}');
	json_put_number(&snapshot->lines, "screen", view->index + 1);
	close_line(snapshot);
}

static void take_canvas(struct snapshot *snapshot, const struct view *view) {
	const struct canvas *canvas = &view->canvas;
	struct buffer *out = open_line(snapshot);
	json_open(out, "canvas", '{');
	json_put_string(out, "color", color_format((char[10]){0}, canvas->color));
	json_put_boolean(out, "blank", canvas->blank);
	if (canvas->base) {
		record_encode(out, "base", canvas->base);
	}
	close_screen_line(snapshot, view);
	if (!snapshot->manifest.canvases[view->index].count) {
		out->failed |= !copy_pixels(&snapshot->pixels[view->index], canvas);
	}
}

static void take_screen(struct snapshot *snapshot, const struct view *view) {
	struct buffer *out = &snapshot->lines;
	if (pages_were_chosen(&view->pages, view->tree)) {
		json_open(open_line(snapshot), "command", '{');
		pages_encode_members(out, &view->pages, view->tree);
		close_screen_line(snapshot, view);
	}
	if (lighting_was_set(view)) {
		open_line(snapshot);
		if (settings_ask_for_dark(&view->settings)) {
			json_put_number(out, "dark", round(view->settings.dark_since));
		}
		json_open(out, "command", '{');
		lighting_encode_members(out, view);
		close_screen_line(snapshot, view);
	}
	if (view->canvas.used) {
		take_canvas(snapshot, view);
	}
}

static void take_declaration(struct snapshot *snapshot, const struct declaration *declaration) {
	index_for_each(struct subject, subject, &declaration->subjects) {
		struct buffer *out = open_line(snapshot);
		json_put_string(out, "declared", subject->key);
		json_put_string(out, "owner", declaration->owner);
		if (declaration->holder || declaration->abandoned) {
			json_put_boolean(out, "held", true);
		}
		subject_encode(out, "fields", subject);
		close_line(snapshot);
	}
}

bool snapshot_init(struct snapshot *snapshot, struct scene *scene,
                   const struct canvas_parts unchanged[MAX_SCREENS], const struct buffer *kept) {
	*snapshot = (struct snapshot){
		.manifest = {STATE_FORMAT, scene_wall(scene), (double)scene->resources.budget->limit_bytes},
		.now = scene_now(scene),
		.node = node_next(&scene->tree.root),
	};
	budget_init(&snapshot->budget, SIZE_MAX);
	for (int i = 0; i < MAX_SCREENS; i++) {
		struct canvas_parts *canvas = &snapshot->manifest.canvases[i];
		for (*canvas = (struct canvas_parts){0}; canvas->count < unchanged[i].count;
		     canvas->count++) {
			memcpy(canvas->bands[canvas->count].name, unchanged[i].bands[canvas->count].name,
			       sizeof canvas->bands->name);
		}
	}
	scene_sweep_images(scene);
	index_for_each(struct declaration, declaration, &scene->declarations) {
		take_declaration(snapshot, declaration);
	}
	if (scene->theme) {
		record_encode(open_line(snapshot), "command", scene->theme);
		close_line(snapshot);
	}
	index_for_each(struct page, page, &scene->tree.pages) {
		if (page->settings) {
			record_encode(open_line(snapshot), "command", page->settings);
			close_line(snapshot);
		}
	}
	take_named_images(snapshot, &scene->resources);
	scene_for_each_view(view, scene) {
		take_screen(snapshot, view);
	}
	if (kept->length) {
		buffer_append(&snapshot->lines, kept->data, kept->length);
	}
	return !snapshot->lines.failed;
}

/* False once the last of the node's lines has been taken. */
static bool take_line_of(struct snapshot *snapshot, const struct node *node) {
	size_t length = snapshot->lines.length;
	struct buffer *out = open_line(snapshot);
	json_open(out, "command", '{');
	if (!snapshot->node_begun) {
		node_encode_members(out, node, snapshot->now, snapshot->manifest.saved_at);
	} else if (!node_encode_next(out, node, &snapshot->node_position)) {
		out->length = length;
		return false;
	}
	json_close(out, '}');
	if (node->image && !snapshot->node_begun) {
		put_image(snapshot, node->image);
	}
	/* The clock may still be wrong since the start, and must not change a time that is known. */
	json_put_number(out, "renewed",
	                node->restored
	                    ? node->restored_wall
	                    : round(snapshot->manifest.saved_at - node_age(node, snapshot->now)));
	close_line(snapshot);
	return true;
}

enum progress snapshot_take(struct snapshot *snapshot, double deadline) {
	while (snapshot->node && !snapshot->lines.failed) {
		if (snapshot->lines.length > SPILL_BYTES) {
			return PROGRESS_WAIT;
		}
		snapshot->node_begun =
			node_survives_restart(snapshot->node) && take_line_of(snapshot, snapshot->node);
		if (!snapshot->node_begun) {
			snapshot->node = node_next(snapshot->node);
			snapshot->node_position = 0;
		}
		if (clock_now() > deadline) {
			return PROGRESS_MORE;
		}
	}
	return progress_of(!snapshot->lines.failed);
}

bool snapshot_spill(struct snapshot *snapshot, int folder) {
	bool written =
		folder_stream_add(folder, &snapshot->spilled, snapshot->lines.data, snapshot->lines.length);
	snapshot->lines.length = 0;
	return written;
}

static bool write_canvas(struct canvas_parts *parts, const struct surface *pixels, int folder) {
	struct box area = pixels->area;
	int rows = MAX(CANVAS_LEAST_BAND_ROWS, (area.y1 + CANVAS_MAX_BANDS - 1) / CANVAS_MAX_BANDS);
	struct buffer file = {0};
	bool written = true;
	for (int y = 0; written && y < area.y1; y += rows) {
		struct surface band = surface_window(pixels, (struct box){0, y, area.x1, y + rows});
		file.length = 0;
		written = canvas_png_encode(&file, &band);
		errno = ENOMEM;
		written = written && folder_put_part(folder, &parts->bands[parts->count++], "png",
		                                     file.data, file.length);
	}
	buffer_finish(&file);
	return written;
}

static bool write_parts(struct snapshot *snapshot, int folder) {
	struct manifest *manifest = &snapshot->manifest;
	for (size_t i = 0; i < manifest->image_count; i++) {
		struct manifest_image *entry = &manifest->images[i];
		if (!folder_put_part(folder, &entry->part, "image", entry->image->bytes,
		                     entry->image->length)) {
			return false;
		}
	}
	for (int i = 0; i < MAX_SCREENS; i++) {
		if (snapshot->pixels[i].pixels &&
		    !write_canvas(&manifest->canvases[i], &snapshot->pixels[i], folder)) {
			return false;
		}
	}
	if (snapshot->spilled.open) {
		return snapshot_spill(snapshot, folder) &&
		       folder_stream_end(folder, &snapshot->spilled, &manifest->scene, "jsonl");
	}
	return folder_put_part(folder, &manifest->scene, "jsonl", snapshot->lines.data,
	                       snapshot->lines.length);
}

static bool write_manifest(const struct manifest *manifest, struct buffer *text, int folder) {
	manifest_encode(text, manifest);
	errno = ENOMEM;
	return !text->failed && folder_put_manifest(folder, text);
}

static size_t written_bytes(int folder, const struct part *part) {
	struct stat status;
	return part->new &&fstatat(folder, part->name, &status, 0) == 0 ? status.st_size : 0;
}

/* Besides its parts, a save rewrites about this much of the manifest and the folder. */
#define OVERHEAD_BYTES (12 << 10)

static size_t count_written(const struct manifest *manifest, int folder) {
	size_t bytes = OVERHEAD_BYTES + written_bytes(folder, &manifest->scene);
	for (size_t i = 0; i < manifest->image_count; i++) {
		bytes += written_bytes(folder, &manifest->images[i].part);
	}
	for (int i = 0; i < MAX_SCREENS; i++) {
		for (int band = 0; band < manifest->canvases[i].count; band++) {
			bytes += written_bytes(folder, &manifest->canvases[i].bands[band]);
		}
	}
	return bytes;
}

static void take_back(int folder, const struct part *part) {
	if (part->new) {
		unlinkat(folder, part->name, 0);
	}
}

/* So that a save that fails on a full disk does not leave it fuller. */
static void take_back_parts(const struct manifest *manifest, int folder) {
	int cause = errno;
	for (size_t i = 0; i < manifest->image_count; i++) {
		take_back(folder, &manifest->images[i].part);
	}
	for (int i = 0; i < MAX_SCREENS; i++) {
		for (int band = 0; band < manifest->canvases[i].count; band++) {
			take_back(folder, &manifest->canvases[i].bands[band]);
		}
	}
	take_back(folder, &manifest->scene);
	errno = cause;
}

bool snapshot_write(struct snapshot *snapshot, int folder) {
	struct buffer text = {0};
	bool renamed =
		write_parts(snapshot, folder) && write_manifest(&snapshot->manifest, &text, folder);
	/* Until the new name is on the disk, a power cut could bring the old manifest back. */
	bool safe = renamed && fsync(folder) == 0;
	if (safe) {
		snapshot->written_bytes = count_written(&snapshot->manifest, folder);
		folder_tidy(folder, &text);
	} else if (!renamed) {
		take_back_parts(&snapshot->manifest, folder);
	}
	buffer_finish(&text);
	return safe;
}
