#include "scene/lighting.h"

#include "protocol/json_writer.h"

/* The command that was to light the screen may have come while the daemon was down. */
#define RESTORED_DARK_SECONDS (14 * 3600)

static void note_change(struct scene *scene, const struct display_settings *before,
                        struct display_settings *settings) {
	if (!settings_ask_for_dark(before)) {
		settings->dark_since = scene_wall(scene);
	}
	bool same_brightness =
		isnan(settings->brightness) || settings->brightness == before->brightness;
	if (settings->power != before->power || !same_brightness ||
	    settings->idle_seconds != before->idle_seconds ||
	    settings->shift_pixels != before->shift_pixels) {
		scene->structure_revision++;
	}
}

void lighting_set(struct scene *scene, struct view *view, const struct record *display) {
	struct display_settings *settings = &view->settings, before = *settings;
	const struct value *power = record_find(display, F_POWER);
	const struct value *brightness = record_find(display, F_BRIGHTNESS);
	settings->power = power ? power->boolean : settings->power;
	settings->brightness = brightness ? brightness->number : settings->brightness;
	if (record_mentions(display, F_IDLE)) {
		settings->idle_seconds = record_number(display, F_IDLE);
	}
	if (record_mentions(display, F_SHIFT)) {
		settings->shift_pixels = (int)record_number(display, F_SHIFT);
	}
	if (settings->shift_pixels != before.shift_pixels) {
		view_set_theme(view, scene->theme);
	}
	/* A script that repeats its settings each minute must not keep the screen from idling. */
	if (power || settings->idle_seconds != before.idle_seconds) {
		settings->idled = false;
		settings->used_at = scene_now(scene);
	}
	if (power || (brightness && settings->power)) {
		settings->lights_at = NEVER;
	}
	note_change(scene, &before, settings);
}

void lighting_wake(struct scene *scene, struct view *view) {
	struct display_settings *settings = &view->settings, before = *settings;
	settings->power = true;
	settings->brightness = settings->brightness == 0 ? 1 : settings->brightness;
	settings->idled = false;
	settings->used_at = scene_now(scene);
	settings->lights_at = NEVER;
	note_change(scene, &before, settings);
}

double lighting_advance(struct scene *scene, struct view *view, bool in_use) {
	struct display_settings *settings = &view->settings;
	double now = scene_now(scene);
	if (settings->lights_at <= now) {
		lighting_wake(scene, view);
	}
	if (settings->idle_seconds == 0 || in_use || settings_are_dark(settings)) {
		return settings->lights_at;
	}
	double idle_at = settings->used_at + settings->idle_seconds;
	settings->idled = idle_at <= now;
	return settings->idled ? NEVER : idle_at;
}

bool lighting_was_set(const struct view *view) {
	const struct display_settings *settings = &view->settings;
	return !settings->power || !isnan(settings->brightness) || settings->idle_seconds > 0 ||
	       settings->shift_pixels > 0;
}

void lighting_encode_members(struct buffer *out, const struct view *view) {
	json_put_string(out, "op", "display");
	json_put_boolean(out, "power", view->settings.power);
	json_put_number(out, "brightness", view->settings.brightness);
	json_put_number(out, "idle", view->settings.idle_seconds);
	if (view->settings.shift_pixels) {
		json_put_number(out, "shift", view->settings.shift_pixels);
	}
}

void lighting_limit_darkness(struct scene *scene, struct view *view, double dark_since) {
	struct display_settings *settings = &view->settings;
	if (settings_ask_for_dark(settings)) {
		settings->dark_since = fmin(dark_since, scene_wall(scene));
		double passed = scene_wall(scene) - settings->dark_since;
		settings->lights_at = scene_now(scene) + RESTORED_DARK_SECONDS - passed;
		lighting_advance(scene, view, true);
	}
}
