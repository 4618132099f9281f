/* read and screenshot. */

#include "commands/call.h"
#include "output/rotation.h"
#include "protocol/base64.h"
#include "protocol/color.h"
#include "protocol/json_writer.h"
#include "render/compose.h"
#include "render/screenshot.h"

/* The pixels that x y w h name. With no w or h, they reach the screen's edge. */
static bool find_box(struct call *call, struct box screen, struct box *box) {
	struct rect rect = length_box(screen, call->record);
	double x = floor(rect.x), y = floor(rect.y);
	double right = record_find(call->record, F_W) ? x + round(rect.w) : screen.x1;
	double bottom = record_find(call->record, F_H) ? y + round(rect.h) : screen.y1;
	*box =
		(struct box){(int)CLAMP(x, 0, screen.x1), (int)CLAMP(y, 0, screen.y1),
	                 (int)fmin(fmax(right, 0), screen.x1), (int)fmin(fmax(bottom, 0), screen.y1)};
	bool is_read = record_op(call->record) == OP_READ;
	if (!box_empty(*box) && !(is_read && (x < 0 || y < 0))) {
		return true;
	}
	const char *field = x < 0 || x >= screen.x1   ? "x"
	                    : y < 0 || y >= screen.y1 ? "y"
	                    : box->x1 <= box->x0      ? "w"
	                                              : "h";
	return error_set(&call->error, ERROR_BAD_VALUE, field,
	                 "%s no pixel of the screen, which is %dx%d",
	                 is_read ? "x and y name" : "x, y, w and h hold", screen.x1, screen.y1);
}

static enum progress run_read(struct call *call) {
	struct box box;
	enum progress progress =
		find_box(call, call->view->screen, &box) ? call_refresh(call) : PROGRESS_FAILED;
	if (progress == PROGRESS_DONE) {
		struct surface pixel =
			view_compose(call->view, (struct box){box.x0, box.y0, box.x0 + 1, box.y0 + 1});
		json_put_string(call->results, "color",
		                color_format((char[10]){0}, *pixel.pixels | OPAQUE_BLACK));
	}
	return progress;
}

static void convert_for_panel(const void *data, const struct surface *band,
                              const struct surface *copy) {
	const struct call *call = data;
	framebuffer_preview(&call->panel.pixel_format, &call->panel.conversion, band, copy);
}

static bool begin_screenshot(struct call *call) {
	bool as_panel = record_boolean(call->record, F_PANEL);
	struct box box, size = call->view->screen;
	call->panel = *call_display(call, call->view);
	call->panel.conversion.shift = call->view->settings.shift;
	if (as_panel && rotation_swaps_sides(call->panel.conversion.rotation)) {
		size = (struct box){0, 0, size.y1, size.x1};
	}
	if (!find_box(call, size, &box)) {
		return false;
	}
	int scale = (int)record_number(call->record, F_SCALE);
	int64_t width = (int64_t)box_width(box) * scale, height = (int64_t)box_height(box) * scale;
	if (width * height > LIMIT_IMAGE_PIXELS || MAX(width, height) > LIMIT_COORDINATE) {
		return error_set(&call->error, ERROR_LIMIT, "scale",
		                 "the screenshot would be %lldx%lld, past the limit of %d megapixels; pick "
		                 "a part with x y w h",
		                 (long long)width, (long long)height, LIMIT_IMAGE_PIXELS / 1000000);
	}
	if (!call_add_work(call, box_area(box))) {
		return false;
	}
	enum shot_format format = record_keyword(call->record, F_SHOT_FORMAT);
	struct buffer *out = call->results;
	json_put_number(out, "width", (double)width);
	json_put_number(out, "height", (double)height);
	json_put_string(out, "format", fields[F_SHOT_FORMAT].keywords[format]);
	if (view_shows_secret(call->view)) {
		json_put_boolean(out, "private", true);
	}
	json_put_raw(out, "data", "\"", 1);
	if (format == SHOT_RGB) {
		buffer_reserve(out, width * height * 4);
	}
	if (out->failed) {
		return error_no_memory(&call->error);
	}
	struct screenshot_request request = {box,  scale, format, as_panel ? convert_for_panel : NULL,
	                                     call, size};
	return (call->screenshot = screenshot_create(call->view, request, &call->error));
}

/* Any other command must find the scene as the line left it. */
static bool only_screenshots_follow(const struct call *call) {
	const struct record *record = call->record;
	while (record && record_op(record) == OP_SCREENSHOT) {
		record = call_next(call, record);
	}
	return !record && !call->late_bounds.length;
}

/* The picture goes into the reply as it is made, so it is never held twice. */
static enum progress run_screenshot(struct call *call) {
	if (!call->screenshot) {
		enum progress progress = call_refresh(call);
		if (progress != PROGRESS_DONE) {
			return progress;
		}
		if (!begin_screenshot(call)) {
			return PROGRESS_FAILED;
		}
	}
	enum progress progress = screenshot_advance(call->screenshot, call->deadline);
	if (call->needs_scene && !screenshot_needs_view(call->screenshot)) {
		call->needs_scene = !only_screenshots_follow(call);
	}
	if (progress == PROGRESS_FAILED || call->results->failed) {
		return progress_of(error_no_memory(&call->error));
	}
	struct buffer *bytes = screenshot_bytes(call->screenshot);
	size_t count = progress == PROGRESS_DONE ? bytes->length : bytes->length / 3 * 3;
	base64_encode(call->results, bytes->data, count);
	buffer_consume(bytes, count);
	buffer_append_text(call->results, progress == PROGRESS_DONE ? "\"" : "");
	return progress;
}

const struct handler read_handler = {.run = run_read, .depends_on_painting = true};
const struct handler screenshot_handler = {.run = run_screenshot, .depends_on_painting = true};
