/* Keyed parts, and the patterns that select them. */

#include <regex.h>
#include <string.h>

#include "check.h"
#include "protocol/decode.h"
#include "protocol/parts.h"
#include "protocol/pattern.h"

static bool matches(const char *source, const char *text) {
	struct pattern pattern;
	struct syntax_error error;
	CHECK_THAT(pattern_is(source) && pattern_compile(&pattern, source, &error), "%s", source);
	return pattern_matches(&pattern, text);
}

static void test_javascript_patterns(void) {
	static const char *const cases[][3] = {
		/* A pattern, a text that it matches, and one that it does not. */
		{"/.*Trans.*/", "eth0 - Transmit", "eth0 - transmit"},
		{"/^rx/i", "RX eth0", "eth0 rx"},
		{"/^(?!.*Total).*$/", "Used", "RAM Total"},
		{"/^(?=.*a)(?=.*b)/", "ba", "aa"},
		{"/^cpu\\d{1,2}$/", "cpu12", "cpu123"},
		{"/\\bsda\\b/", "read sda.", "sda1"},
		{"/^[^\\W\\d]+?$/", "a_b", "a1"},
		{"/^(?:in|(?<o>out))\\/s$/", "out/s", "in"},
		{"/^K.che [ä-ü]\\u00b0$/", "Küche ö°", "Küche o°"},
		{"/a{b/", "a{b", "ab"},
		{"/^[\\w-]+$/", "a-b", "a b"},
		{"/^(a*)*b$/", "aab", "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"},
	};
	for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
		CHECK_THAT(matches(cases[i][0], cases[i][1]), "%s", cases[i][0]);
		CHECK_THAT(!matches(cases[i][0], cases[i][2]), "%s", cases[i][0]);
	}
	CHECK(!pattern_is("/") && !pattern_is("/dev/sda") && !pattern_is("//"));
}

static void test_refusals(void) {
	static const char *const sources[] = {
		"/(a/",
		"/a)/",
		"/[a/",
		"/*a/",
		"/a\\/",
		"/(a)\\1/",
		"/a**/",
		"/a{3,1}/",
		"/(?<=a)b/",
		"/((a{99}){99}){99}/",
		"/a{99999999999999999999}/",
	};
	for (size_t i = 0; i < ARRAY_LENGTH(sources); i++) {
		struct pattern pattern;
		struct syntax_error error;
		CHECK_THAT(!pattern_compile(&pattern, sources[i], &error), "%s", sources[i]);
	}
}

static void append_random_pattern(char *out, uint64_t *seed, int depth) {
	static const char *const atoms[] = {"a", "b", "c", ".", "[ab]", "[^a]"};
	static const char *const counts[] = {"", "", "", "*", "+", "?", "{2}", "{0,2}", "{2,}"};
	for (int count = random_int(seed, 1, 2); count--;) {
		if (depth && random_int(seed, 0, 1)) {
			append_random_pattern(stpcpy(strchr(out, '\0'), "("), seed, depth - 1);
			if (random_int(seed, 0, 1)) {
				append_random_pattern(stpcpy(strchr(out, '\0'), "|"), seed, depth - 1);
			}
			stpcpy(strchr(out, '\0'), ")");
		} else {
			stpcpy(strchr(out, '\0'), atoms[random_int(seed, 0, ARRAY_LENGTH(atoms) - 1)]);
		}
		stpcpy(strchr(out, '\0'), counts[random_int(seed, 0, ARRAY_LENGTH(counts) - 1)]);
	}
}

static void test_against_the_c_library(void) {
	uint64_t seed = 1;
	for (int round = 0; round < 500; round++) {
		char body[1024] = "", whole[1040], source[1050];
		append_random_pattern(body, &seed, 2);
		snprintf(whole, sizeof whole, "^(%s)$", body);
		snprintf(source, sizeof source, "/%s/", whole);
		regex_t peer;
		CHECK(regcomp(&peer, whole, REG_EXTENDED | REG_NOSUB) == 0);
		for (int i = 0; i < 20; i++) {
			char text[8] = "";
			for (int length = random_int(&seed, 0, 7); length--;) {
				text[length] = (char)random_int(&seed, 'a', 'c');
			}
			CHECK_THAT(matches(source, text) == (regexec(&peer, text, 0, NULL, 0) == 0), "%s %s",
			           source, text);
		}
		regfree(&peer);
	}
}

static bool decode(struct buffer *out, const char *text, struct error *error) {
	cJSON *json = cJSON_Parse(text);
	bool valid = value_decode(out, F_COLUMN, json, error);
	cJSON_Delete(json);
	return valid;
}

static void test_keys_merge(void) {
	struct buffer out = {0};
	struct error error;
	CHECK(decode(&out,
	             "{\"in\":{\"warn\":1},\"2\":{\"warn\":2,\"crit\":2},"
	             "\"/n/\":{\"warn\":3,\"crit\":3,\"min\":3,\"max\":3},\"/^i/i\":{\"min\":4}}",
	             &error));
	struct part part;
	part_init(&part, NULL, (const struct value *)out.data, "In", 2);
	CHECK(part_get(&part, F_WARN)->number == 1 && part_get(&part, F_CRIT)->number == 2);
	CHECK(part_get(&part, F_MAX)->number == 3 && part_get(&part, F_MIN)->number == 4);
	part_init(&part, NULL, (const struct value *)out.data, "Out", 1);
	CHECK(part.count == 0);
	CHECK(!decode(&out, "{\"/(/\":{}}", &error) && strstr(error.message, "needs )"));
	CHECK(!decode(&out, "{\"/[\\\\w\\\\s]{250}/\":{}}", &error) && error.code == ERROR_LIMIT);
	buffer_finish(&out);
}

int main(void) {
	test_javascript_patterns();
	test_refusals();
	test_against_the_c_library();
	test_keys_merge();
	return 0;
}
