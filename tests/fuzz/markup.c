/* Styled text, through its readers and the layout to the pixels. */

#include <string.h>

#include "tests/fuzz/rig.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
	static const char *const commands[][2] = {
		{"{\"op\":\"text\",\"markup\":\"markdown\",\"size\":9,\"w\":60,\"text\":", "}"},
		{"{\"op\":\"text\",\"markup\":\"markdown\",\"w\":60,\"overflow\":\"ellipsis\",\"text\":",
	     "}"},
		{"{\"op\":\"text\",\"id\":\"a\",\"markup\":\"markdown\",\"tile\":true,\"text\":", "}"},
		{"{\"op\":\"text\",\"markup\":\"ansi\",\"size\":9,\"shadow\":true,\"text\":", "}"},
		{"{\"op\":\"table\",\"id\":\"a\",\"markup\":\"markdown\",\"rows\":[[", "]]}"},
	};
	char *text = strndup((const char *)data, size);
	struct rig rig;
	rig_init(&rig);
	for (size_t i = 0; i < ARRAY_LENGTH(commands); i++) {
		rig_run_with(&rig, commands[i][0], text, commands[i][1]);
		rig_frame(&rig, 0);
	}
	rig_finish(&rig);
	free(text);
	return 0;
}
