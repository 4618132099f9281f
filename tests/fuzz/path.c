/* SVG paths: parsed, and then filled and stroked by both scan converters. */

#include <string.h>

#include "protocol/svg_path.h"
#include "tests/fuzz/rig.h"

static void check_segment(void *data, const struct svg_segment *segment) {
	bool *begun = data;
	REQUIRE(segment->verb && strchr(*begun ? "MLQCAZ" : "M", segment->verb));
	*begun = true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
	static const char *const styles[] = {
		"}",
		",\"aa\":false,\"rule\":\"evenodd\",\"stroke\":\"red\"}",
		",\"stroke\":\"red\",\"thickness\":9,\"join\":\"round\",\"cap\":\"round\"}",
		",\"stroke\":\"red\",\"dash\":[9,0,0,4],\"viewbox\":[0,0,24,24],\"w\":40,\"h\":30}",
	};
	char *text = strndup((const char *)data, size);
	svg_path_parse(text, check_segment, &(bool){false}, &(struct syntax_error){0});

	struct rig rig;
	rig_init(&rig);
	rig_run_with(&rig, "{\"op\":\"path\",\"d\":", text, styles[size % ARRAY_LENGTH(styles)]);
	rig_finish(&rig);
	free(text);
	return 0;
}
