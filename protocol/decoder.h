#pragma once

/* What the decode*.c files share. */

#include "protocol/decode.h"
#include "protocol/syntax.h"

/* The decoding of one field. */
struct decoder {
	struct buffer *out;
	struct error *error;
	enum field_id field;
	const struct decoder *outer; /* For a field of a gradient, say: the field that holds it. */
};

/* Each of these appends one value, or sets the error. */
typedef bool decode_fn(const struct decoder *decoder, const cJSON *json);

decode_fn decode_list, decode_item;
decode_fn decode_boolean, decode_number, decode_integer, decode_length, decode_duration,
	decode_angle;
decode_fn decode_keyword, decode_weight, decode_seq;
decode_fn decode_reading, decode_look, decode_mapping, decode_parts;
decode_fn decode_text, decode_name, decode_cell, decode_base64, decode_path;
decode_fn decode_color, decode_paint, decode_stop;
decode_fn decode_point, decode_vertex, decode_sample, decode_row, decode_face, decode_part;

/* A JSON object as a record of this op. `tag` is the member that named the op, if one did. */
bool decode_record(const struct decoder *decoder, const struct op *op, const cJSON *json,
                   const cJSON *tag);

/* For a text that quantity_is_missing: appends it if FIELD_KEEPS_WORD asks, and says if it did. */
bool decoder_keep_word(const struct decoder *decoder, const char *text);

/* These set the error, with the field's name before the message, and return false. */
bool decoder_fail(const struct decoder *decoder, enum error_code code, const char *format, ...)
	PRINTF_LIKE(3, 4);
/* "NAME must be EXPECTED, got JSON" and then the advice. */
bool decoder_expected(const struct decoder *decoder, const char *expected, const cJSON *json,
                      const char *advice);
bool decoder_syntax(const struct decoder *decoder, const char *text, struct syntax_error error);
