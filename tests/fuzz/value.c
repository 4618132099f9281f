/* Quantities, units, times and maps. The lines are: a value, unit, warn, crit, map, as, decimals.
 */

#include <math.h>
#include <string.h>

#include "format/format.h"
#include "protocol/decode.h"
#include "protocol/quantity.h"
#include "protocol/utf8.h"
#include "tests/fuzz/rig.h"

static bool is_utf8(const char *text) {
	return utf8_valid_length(text, strlen(text)) == strlen(text);
}

/* A field that the decoder refuses is left out. */
static void add_field(struct buffer *out, enum field_id field, char *text) {
	struct error error;
	if (text && *text) {
		value_decode(out, field, &(cJSON){.type = cJSON_String, .valuestring = text}, &error);
	}
}

static void check_format(const struct record *record) {
	struct format format;
	struct shown shown;
	struct error error;
	char text[64];
	const struct value *value = record_find(record, F_WORD);
	format_init(&format, record, NULL, 1.7e9);
	format_show(&format, value, &shown);
	REQUIRE(is_utf8(shown.text) && is_utf8(shown.unit) && shown.redraw_in > 0);
	REQUIRE(is_utf8(shown_join(&shown, text, sizeof text)));
	/* A value that gets a warning never looks healthy. */
	bool sound = format_check(&format, value, &error);
	REQUIRE(sound || strcmp(error.field, "value") != 0 || shown.severity != SEVERITY_OK);
	double level = format_level(&format, shown.number);
	REQUIRE(level >= 0 && level <= 1);
	struct format_scale scale = format_choose_scale(&format, shown.number);
	REQUIRE(scale.size > 0);
	format_tick(&format, &scale, level, level / 4, true, text, sizeof text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
	static const enum field_id lines[] = {F_WORD, F_UNIT, F_WARN, F_CRIT, F_MAP, F_AS, F_DECIMALS};
	char *text = strndup((const char *)data, size), *rest = text;
	struct quantity quantity;
	REQUIRE((quantity_parse(text, &quantity) == QUANTITY_NUMBER) == !isnan(quantity.number));
	double epoch = 0;
	REQUIRE(!quantity_parse_time(text, &epoch) || isfinite(epoch));

	text[utf8_valid_length(text, strlen(text))] = '\0';
	struct buffer record = {0};
	value_open_record(&record, OP_STAT, FIELD_NONE);
	for (size_t i = 0; i < ARRAY_LENGTH(lines); i++) {
		add_field(&record, lines[i], strsep(&rest, "\n"));
	}
	value_put_boolean(&record, F_SI, size % 2);
	value_close(&record, 0);
	check_format(record_in(&record));
	buffer_finish(&record);
	free(text);
	return 0;
}
