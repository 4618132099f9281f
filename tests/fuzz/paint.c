/* Colours and CSS gradients: parsed, and then painted. */

#include <string.h>

#include "protocol/color.h"
#include "protocol/css_gradient.h"
#include "tests/fuzz/rig.h"

static void check_color(const char *text) {
	uint32_t color, again;
	if (color_scan(&text, &color)) {
		const char *written = color_format((char[10]){0}, color);
		REQUIRE(color_scan(&written, &again) && !*written && again == color);
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
	char *text = strndup((const char *)data, size);
	check_color(text);
	css_gradient_parse(text, &(struct css_gradient){0}, &(struct syntax_error){0});

	struct rig rig;
	rig_init(&rig);
	rig_run_with(&rig, "{\"op\":\"rect\",\"x\":-9,\"w\":50,\"h\":9,\"color\":", text, "}");
	rig_run_with(&rig, "{\"op\":\"line\",\"points\":\"0,9 40,9\",\"color\":", text, "}");
	rig_finish(&rig);
	free(text);
	return 0;
}
