/* Lines as a client sends them, through the decoder to the pixels. */

#include <string.h>

#include "protocol/ops.h"
#include "tests/fuzz/rig.h"
#include "tests/unit/check.h"

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
	struct rig rig;
	rig_init(&rig);
	/* Some run short of memory, at a point that moves with their length. */
	if (size % 8 == 0) {
		rig.host.budget->limit_bytes = size * size / 2;
	}
	for (const uint8_t *end, *line = data; line < data + size; line = end + 1) {
		end = memchr(line, '\n', data + size - line);
		end = end ? end : data + size;
		rig_run(&rig, (const char *)line, end - line);
	}
	rig_frame(&rig, 0);
	rig_frame(&rig, 100);
	REQUIRE(scene_resize(&rig.scene, rig.view, 21, 70, true));
	rig_frame(&rig, 0);
	rig_finish(&rig);
	return 0;
}

/*
 * Random bytes seldom get past the decoder. So most mutations keep the JSON sound: they put an
 * awkward number in place of another, or give a command one more of its op's fields.
 */

#define ANY(seed, list) ((list)[random_int(seed, 0, ARRAY_LENGTH(list) - 1)])

static const char *any_number(uint64_t *seed) {
	static const char *const numbers[] = {
		"0",     "1",     "2",      "-1",      "0.5",    "0.001",      "7",     "20",     "33.5",
		"45",    "67",    "-40",    "100",     "255",    "360",        "1000",  "10000",  "32768",
		"65536", "99999", "999999", "-999999", "1e6",    "2147483648", "1e-9",  "1e-160", "5e-324",
		"1e15",  "1e19",  "1e39",   "1e160",   "-1e308", "1.7e308",    "-1e-9", "-0"};
	return ANY(seed, numbers);
}

/* Each N stands for any number. */
static const char *any_pattern(enum field_type type, uint64_t *seed) {
	static const char *const patterns[TYPE_COUNT][8] = {
		[TYPE_BOOLEAN] = {"true", "false"},
		[TYPE_LENGTH] = {"N", "N", "\"N%\""},
		[TYPE_TEXT] = {"\"\"", "\"two words\\nN\"", "\"א😀e\u0301\\t\\u202e\"", "\"%c%Z%99d\""},
		[TYPE_NAME] = {"\"a\"", "\"b\"", "\"*\"", "\"Asia/Tokyo\"", "\"monospace\"", "\"%S\""},
		[TYPE_PATH] = {"\"MN NAN N N 1 0 N NqN N N Nz\"", "\"M0 0CN N N N N N\""},
		[TYPE_COLOR] = {"\"red\"", "\"#1238\"", "\"hsl(N,N%,N%)\""},
		[TYPE_PAINT] =
			{"\"none\"", "\"#1238\"", "\"linear-gradient(Ndeg,red N%,blue)\"",
	         "\"radial-gradient(Npx Npx at N% N%,red,#0000)\"",
	         "{\"type\":\"pattern\",\"image\":\"a\",\"anchor\":[N,N]}",
	         "{\"type\":\"conic\",\"center\":[N,N],\"stops\":[\"red\",\"tan\"]}",
	         "{\"type\":\"radial\",\"center\":[N,N],\"r\":N,\"stops\":[\"red\",\"tan\"]}",
	         "{\"type\":\"linear\",\"from\":[N,N],\"to\":[N,N],\"stops\":[\"red\",\"tan\"]}"},
		[TYPE_POINT] = {"[N,N]"},
		[TYPE_FACE] = {"{\"points\":[[N,N,N],[N,N,N],[N,N,N]]}"},
		[TYPE_SAMPLE] = {"N", "[N,null,N]"},
		[TYPE_CELL] = {"N", "\"word\"", "\"\\u001b[1m\""},
		[TYPE_ROW] = {"[N,\"cell\"]", "[]"},
		[TYPE_READING] = {"N", "N", "\"N%\"", "\"N ms\"", "\"NGi\"", "\"-Inf\""},
		[TYPE_MAPPING] = {"\"N=up:ok\"", "\"*=:crit\"", "{\"value\":N,\"look\":\"red\"}"},
		[TYPE_PARTS] = {"{\"1\":{\"bar\":true,\"warn\":N,\"max\":N}}", "{\"2\":{\"wrap\":true}}",
	                    "{\"1\":{\"as\":\"ago\"},\"2\":null}", "{\"1\":{\"as\":\"bytes\"}}"},
	};
	const char *pattern = NULL;
	while (patterns[type][0] && !(pattern = ANY(seed, patterns[type]))) {
	}
	return pattern ? pattern : "N";
}

static void put_item(struct buffer *out, const struct field *field, uint64_t *seed) {
	if (field->type == TYPE_KEYWORD) {
		const char *const *keyword = field->keywords;
		while (keyword[1] && random_int(seed, 0, 2)) {
			keyword++;
		}
		buffer_append_text(out, "\"");
		buffer_append_text(out, *keyword);
		buffer_append_text(out, "\"");
		return;
	}
	for (const char *at = any_pattern(field->type, seed); *at; at++) {
		const char *text = *at == 'N' ? any_number(seed) : (char[]){*at, '\0'};
		buffer_append_text(out, text);
	}
}

static void put_member(struct buffer *out, enum op_id op, uint64_t *seed) {
	enum field_id list[OP_MAX_FIELDS];
	int choices =
		op_list_fields(&ops[op == OP_SET ? random_int(seed, OP_FILL, OP_BUTTON) : (int)op], list);
	const struct field *field = &fields[choices ? list[random_int(seed, 0, choices - 1)] : F_SEQ];
	buffer_append_text(out, ",\"");
	buffer_append_text(out, field->name);
	buffer_append_text(out, field->max_items ? "\":[" : "\":");
	int count =
		field->max_items ? MIN(field->min_items + random_int(seed, 0, 3), field->max_items) : 1;
	for (int i = 0; i < count; i++) {
		buffer_append_text(out, i ? "," : "");
		put_item(out, field, seed);
	}
	buffer_append_text(out, field->max_items ? "]" : "");
}

/* Writes a member for the next command, and returns where it goes. */
static const char *add_field(struct buffer *out, const char *from, uint64_t *seed) {
	static const char key[] = "\"op\":\"";
	const char *name = strstr(from, key);
	for (enum op_id op = OP_FILL; name && op < OP_COUNT; op++) {
		const char *end = name + strlen(key) + strcspn(name + strlen(key), "\"");
		if (*end && strncmp(name + strlen(key), ops[op].name, strlen(ops[op].name)) == 0) {
			put_member(out, op, seed);
			return end + 1;
		}
	}
	return NULL;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
	uint64_t state = seed;
	char *text = strndup((const char *)data, size);
	const char *from = text + random_next(&state) % (strlen(text) + 1), *at = NULL;
	struct buffer piece = {0};
	size_t replaced = 0;
	int choice = random_int(&state, 0, 3);
	if (choice == 0 && (at = strpbrk(from, "-0123456789"))) {
		replaced = strspn(at, "-.e0123456789");
		buffer_append_text(&piece, any_number(&state));
	} else if (choice < 3) {
		at = add_field(&piece, strstr(from, "\"op\"") ? from : text, &state);
	}
	if (at && size + piece.length <= max_size) {
		uint8_t *place = data + (at - text);
		memmove(place + piece.length, place + replaced, data + size - place - replaced);
		memcpy(place, piece.data, piece.length);
		size += piece.length - replaced;
	} else {
		size = LLVMFuzzerMutate(data, size, max_size);
	}
	buffer_finish(&piece);
	free(text);
	return size;
}
