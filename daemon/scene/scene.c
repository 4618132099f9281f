#include "scene/scene.h"

#include <stdlib.h>

#include "base/clock.h"
#include "raster/flood.h"

static void handle_decoded(void *data) {
	struct scene *scene = data;
	list_take_all(&scene->dirty, &scene->decoding);
	list_take_all(&scene->dirty, &scene->buffering);
	scene->listener->decoded(scene->listener_data);
}

bool scene_init(struct scene *scene, struct budget *budget, struct worker *worker,
                const struct scene_listener *listener, void *data) {
	*scene = (struct scene){
		.listener = listener,
		.listener_data = data,
		.canvas.color = OPAQUE_BLACK,
		.blank = true,
		.rearrange_at = NEVER,
		.next_expiry = NEVER,
		.next_motion = NEVER,
	};
	list_init(&scene->objects);
	list_init(&scene->dirty);
	list_init(&scene->decoding);
	list_init(&scene->buffering);
	bool ready = resources_init(&scene->resources, budget, worker, handle_decoded, scene);
	drawing_init(&scene->painting.drawing, scene->resources.rasterizer, (struct box){0});
	drawing_init(&scene->spare, scene->resources.rasterizer, (struct box){0});
	drawing_init(&scene->backdrop, scene->resources.rasterizer, (struct box){0});
	return ready;
}

void scene_finish(struct scene *scene) {
	if (!scene->listener) {
		return;
	}
	scene_remove_all(scene);
	drawing_finish(&scene->painting.drawing);
	drawing_finish(&scene->spare);
	drawing_finish(&scene->backdrop);
	if (scene->painting.flood) {
		flood_destroy(scene->painting.flood);
	}
	budget_free(scene->theme);
	budget_free(scene->base);
	resources_finish(&scene->resources);
	canvas_finish(&scene->canvas);
	free(scene->strips);
}

static void apply_theme(struct scene *scene) {
	struct resources *resources = &scene->resources;
	theme_resolve(&resources->theme, scene->theme, resources->screen, resources->mono);
	scene_invalidate_all(scene);
	scene->needs_layout = true;
}

static bool change_screen(struct scene *scene, struct box screen, bool mono) {
	uint32_t *strips = reallocarray(NULL, screen.x1, sizeof *strips * 2 * BAND_MAX_ROWS);
	struct box kept = scene->canvas.surface.area;
	if (!strips || !canvas_grow(&scene->canvas, screen)) {
		free(strips);
		return false;
	}
	free(scene->strips);
	scene->strips = strips;
	scene->resources.screen = screen;
	scene->resources.mono = mono;
	apply_theme(scene);
	if (scene->canvas.borrowed) {
		scene_paint_base(scene, screen);
	} else {
		scene_paint_base(scene, (struct box){kept.x1, 0, screen.x1, kept.y1});
		scene_paint_base(scene, (struct box){0, kept.y1, screen.x1, screen.y1});
	}
	return true;
}

bool scene_resize(struct scene *scene, int width, int height, bool mono) {
	struct box screen = {0, 0, width, height};
	bool same = box_equal(screen, scene->resources.screen) && mono == scene->resources.mono;
	if (!same && !change_screen(scene, screen, mono)) {
		return false;
	}
	scene->damage = (struct region){0};
	region_add(&scene->damage, screen);
	return true;
}

void scene_attach(struct scene *scene, const struct surface *surface) {
	struct canvas *canvas = &scene->canvas;
	bool same = surface && surface->pixels == canvas->surface.pixels &&
	            box_equal(surface->area, canvas->surface.area);
	canvas_borrow(canvas, surface);
	if (surface && !same) {
		canvas_reset(canvas, surface->area, canvas->color);
		scene_paint_base(scene, surface->area);
	}
}

bool scene_set_theme(struct scene *scene, const struct record *update, struct error *error) {
	struct buffer merged = budget_buffer(scene->resources.budget);
	record_merge(&merged, scene->theme, update, FIELD_TRANSIENT);
	bool failed = merged.failed;
	if (failed || (scene->theme && value_equal(&record_in(&merged)->head, &scene->theme->head))) {
		buffer_finish(&merged);
		return !failed || error_no_memory(error);
	}
	budget_free(scene->theme);
	scene->theme = (struct record *)merged.data;
	scene->revision++;
	apply_theme(scene);
	return true;
}

void scene_show(struct scene *scene, const struct record *show, double now) {
	pages_show(&scene->pages, show, now);
	scene->pages_turn &= scene->pages.cycle_seconds > 0;
	scene->needs_layout = true;
	scene->revision++;
}

bool scene_load(struct scene *scene, const char *name, struct image *image, struct error *error) {
	if (!named_images_put(&scene->resources.named_images, scene->resources.budget, name, image)) {
		return error_no_memory(error);
	}
	list_for_each(struct object, object, &scene->objects, link) {
		if (record_names_image(object->record, name)) {
			scene_invalidate(scene, object);
		}
	}
	scene->revision++;
	return true;
}

bool scene_unload(struct scene *scene, const char *name, struct error *error) {
	if (!named_images_unload(&scene->resources.named_images, name, error)) {
		return false;
	}
	scene_sweep_images(scene);
	scene->revision++;
	return true;
}

void scene_sweep_images(struct scene *scene) {
	struct named_images *names = &scene->resources.named_images;
	if (names->unloaded_count) {
		list_for_each(struct object, object, &scene->objects, link) {
			named_images_mark(names, object->record);
		}
		named_images_sweep(names);
	}
}
