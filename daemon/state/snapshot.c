#include "state/snapshot.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "protocol/color.h"
#include "protocol/encode.h"
#include "protocol/json_writer.h"
#include "scene/loading.h"
#include "state/canvas_png.h"

void snapshot_init(struct snapshot *snapshot, const struct scene *scene,
                   const struct part *canvas) {
	*snapshot = (struct snapshot){.manifest.saved_at = scene_wall(scene),
	                              .now = scene_now(scene),
	                              .lines = budget_buffer(scene->resources.budget)};
	if (canvas) {
		memcpy(snapshot->manifest.canvas.name, canvas->name, sizeof canvas->name);
	}
}

void snapshot_finish(struct snapshot *snapshot) {
	manifest_finish(&snapshot->manifest);
	buffer_finish(&snapshot->lines);
	free(snapshot->pixels.pixels);
	*snapshot = (struct snapshot){0};
}

static struct buffer *open_line(struct snapshot *snapshot) {
	json_open(&snapshot->lines, NULL, '{');
	return &snapshot->lines;
}

static void close_line(struct snapshot *snapshot) {
	buffer_append_text(&snapshot->lines, "}\n");
}

static void put_image(struct snapshot *snapshot, struct budget *budget, struct image *image) {
	json_put_number(&snapshot->lines, "image", snapshot->manifest.image_count);
	snapshot->lines.failed |= !manifest_add_image(&snapshot->manifest, budget, image);
}

static void take_named_images(struct snapshot *snapshot, const struct resources *resources) {
	for (size_t i = 0; i < resources->named_images.by_name.count; i++) {
		const struct named_image *entry = resources->named_images.by_name.entries[i].item;
		json_put_string(open_line(snapshot), "name", entry->name);
		put_image(snapshot, resources->budget, entry->image);
		if (entry->unloaded) {
			json_put_boolean(&snapshot->lines, "unloaded", true);
		}
		close_line(snapshot);
	}
}

/* Like the canvas itself, the copy is the screen's cost and no client's. */
static bool copy_pixels(struct snapshot *snapshot, const struct canvas *canvas) {
	struct box area = canvas->surface.area;
	if (*snapshot->manifest.canvas.name || !memchr(canvas->real_rows, true, area.y1)) {
		return true;
	}
	snapshot->pixels =
		(struct surface){reallocarray(NULL, box_area(area), sizeof(uint32_t)), area.x1, area};
	if (snapshot->pixels.pixels) {
		canvas_read(canvas, &snapshot->pixels);
	}
	return snapshot->pixels.pixels;
}

static void take_canvas(struct snapshot *snapshot, const struct canvas *canvas) {
	struct buffer *out = open_line(snapshot);
	json_open(out, "canvas", '{');
	json_put_string(out, "color", color_format((char[10]){0}, canvas->color));
	json_put_boolean(out, "blank", canvas->blank);
	if (canvas->base) {
		record_encode(out, "base", canvas->base);
	}
	json_close(out, '}');
	close_line(snapshot);
	out->failed |= !copy_pixels(snapshot, canvas);
}

static void begin(struct snapshot *snapshot, struct scene *scene) {
	const struct view *view = scene_first_view(scene);
	scene_sweep_images(scene);
	if (scene->theme) {
		record_encode(open_line(snapshot), "command", scene->theme);
		close_line(snapshot);
	}
	if (pages_were_chosen(&view->pages, &scene->tree)) {
		json_open(open_line(snapshot), "command", '{');
		pages_encode_members(&snapshot->lines, &view->pages, &scene->tree);
		json_close(&snapshot->lines, '}');
		close_line(snapshot);
	}
	take_named_images(snapshot, &scene->resources);
	if (view->canvas.used) {
		take_canvas(snapshot, &view->canvas);
	}
	snapshot->begun = true;
	snapshot->next_node = node_next(&scene->tree.root);
}

/* A restored node starts expired, so one that expires by removal is gone, with all its members. */
static bool survives_restart(const struct node *node) {
	return node_is_root(node) ||
	       (!(record_find(node->record, F_TTL) && node_expires_by_removal(node)) &&
	        survives_restart(node->parent));
}

static void take_node(struct snapshot *snapshot, struct budget *budget, const struct node *node) {
	struct buffer *out = open_line(snapshot);
	json_open(out, "command", '{');
	node_encode_members(out, node, snapshot->now, snapshot->manifest.saved_at);
	json_close(out, '}');
	if (node->image) {
		put_image(snapshot, budget, node->image);
	}
	json_put_number(out, "renewed",
	                round(snapshot->manifest.saved_at - node_age(node, snapshot->now)));
	close_line(snapshot);
}

enum progress snapshot_take(struct snapshot *snapshot, struct scene *scene, double deadline) {
	if (!snapshot->begun) {
		begin(snapshot, scene);
	}
	while (snapshot->next_node && !snapshot->lines.failed) {
		if (survives_restart(snapshot->next_node)) {
			take_node(snapshot, scene->resources.budget, snapshot->next_node);
		}
		snapshot->next_node = node_next(snapshot->next_node);
		if (clock_now() > deadline) {
			return PROGRESS_MORE;
		}
	}
	return progress_of(!snapshot->lines.failed);
}

static bool write_canvas(struct snapshot *snapshot, int folder) {
	struct buffer file = {0};
	bool encoded = canvas_png_encode(&file, &snapshot->pixels);
	errno = ENOMEM;
	bool written = encoded && folder_put_part(folder, &snapshot->manifest.canvas, "png", file.data,
	                                          file.length);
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
	return (!snapshot->pixels.pixels || write_canvas(snapshot, folder)) &&
	       folder_put_part(folder, &manifest->scene, "jsonl", snapshot->lines.data,
	                       snapshot->lines.length);
}

static bool write_manifest(const struct manifest *manifest, struct buffer *text, int folder) {
	manifest_encode(text, manifest);
	errno = ENOMEM;
	return !text->failed && folder_put_manifest(folder, text);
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
	take_back(folder, &manifest->canvas);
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
		folder_tidy(folder, &text);
	} else if (!renamed) {
		take_back_parts(&snapshot->manifest, folder);
	}
	buffer_finish(&text);
	return safe;
}
