#include <ctype.h>
#include <string.h>

#include "protocol/decoder.h"
#include "protocol/limits.h"
#include "protocol/quantity.h"
#include "protocol/words.h"

#define SPACE " \t\r\n"

/* How one kind of list is written. */
struct list_form {
	decode_fn *decode;
	const char *separators; /* Between the items of a string. */
	uint32_t min, max;
	const char *noun; /* For its items, in errors. */
};

static bool check_count(const struct decoder *decoder, const struct list_form *form, size_t count) {
	if (form->min == form->max && count != form->max) {
		return decoder_fail(decoder, ERROR_BAD_VALUE, "needs %u %s, got %zu%s", form->max,
		                    form->noun, count,
		                    count > form->max ? " (a decimal comma adds one)" : "");
	}
	if (count < form->min) {
		return decoder_fail(decoder, ERROR_BAD_VALUE, "needs %u or more %s, got %zu", form->min,
		                    form->noun, count);
	}
	return count <= form->max ||
	       decoder_fail(decoder, ERROR_LIMIT, "has %zu %s, past the limit of %u", count, form->noun,
	                    form->max);
}

static bool decode_array(const struct decoder *decoder, const cJSON *json,
                         const struct list_form *form) {
	if (!check_count(decoder, form, cJSON_GetArraySize(json))) {
		return false;
	}
	for (const cJSON *item = json->child; item; item = item->next) {
		if (!form->decode(decoder, item)) {
			return false;
		}
	}
	return true;
}

/* Steps through the items of a string. */
struct splitter {
	const char *next, *separators;
	const char *item;
	size_t length;
	bool keeps_units; /* A known unit stays with the number before it, as in "12 ms 15 ms". */
};

static const char *skip_unit(const char *text) {
	const char *start = text + strspn(text, " ");
	size_t length = strcspn(start, SPACE);
	char unit[QUANTITY_UNIT_BYTES] = "";
	if (!length || length >= sizeof unit || isdigit((unsigned char)*start)) {
		return text;
	}
	memcpy(unit, start, length);
	return quantity_split_unit(unit).kind == UNIT_OTHER ? text : start + length;
}

/* Where spaces separate items, a run of them is one separator, as is a comma among them. */
static bool split_next(struct splitter *split) {
	bool spaces = strchr(split->separators, ' '), lines = *split->separators == '\n';
	if (!split->next || (!*words_skip_space(split->next) && (spaces || lines || !split->item))) {
		return false;
	}
	const char *at = split->item = lines ? split->next : words_skip_space(split->next);
	for (int depth = 0; *at && (depth > 0 || !strchr(split->separators, *at)); at++) {
		/* The commas of rgb(1, 2, 3) separate nothing. */
		depth += lines ? 0 : (*at == '(') - (*at == ')');
	}
	if (split->keeps_units && !lines) {
		at = skip_unit(at);
	}
	split->length = at - split->item;
	while (split->length && isspace((unsigned char)split->item[split->length - 1])) {
		split->length--;
	}
	if (spaces && strchr(split->separators, ',') && *words_skip_space(at) == ',') {
		at = words_skip_space(at);
	}
	split->next = *at ? at + 1 : NULL;
	return true;
}

static bool decode_piece(const struct decoder *decoder, struct splitter *split,
                         struct buffer *piece, decode_fn *decode) {
	buffer_truncate(piece, 0);
	buffer_append(piece, split->item, split->length);
	buffer_append(piece, "", 1);
	return piece->failed
	           ? error_no_memory(decoder->error)
	           : decode(decoder, &(cJSON){.type = cJSON_String, .valuestring = piece->data});
}

/* `group` items at a time go into a list of their own, unless it is 0. */
static bool decode_pieces(const struct decoder *decoder, const char *text,
                          const struct list_form *form, size_t group) {
	struct splitter split = {.next = text,
	                         .separators = form->separators,
	                         .keeps_units = fields[decoder->field].type == TYPE_SAMPLE};
	size_t count = 0, offset = 0;
	for (struct splitter counter = split; split_next(&counter);) {
		count++;
	}
	if (group && count % group) {
		return decoder_fail(decoder, ERROR_BAD_VALUE,
		                    "needs %zu numbers for each point, got %zu in all", group, count);
	}
	bool valid = check_count(decoder, form, group ? count / group : count);
	struct buffer piece = {.allocator = decoder->out->allocator};
	for (size_t i = 0; valid && split_next(&split); i++) {
		if (group && i % group == 0) {
			offset = value_open(decoder->out, VALUE_LIST, decoder->field);
		}
		valid = decode_piece(decoder, &split, &piece, group ? decode_length : form->decode);
		if (valid && group && i % group == group - 1) {
			value_close(decoder->out, offset);
		}
	}
	buffer_finish(&piece);
	return valid;
}

static bool decode_items(const struct decoder *decoder, const cJSON *json,
                         const struct list_form *form, size_t group) {
	size_t offset = value_open(decoder->out, VALUE_LIST, decoder->field);
	bool valid;
	if (cJSON_IsArray(json)) {
		valid = decode_array(decoder, json, form);
	} else if (cJSON_IsString(json)) {
		valid = decode_pieces(decoder, json->valuestring, form, group);
	} else {
		valid = form->min <= 1 ? form->decode(decoder, json)
		                       : decoder_expected(decoder, "a list", json, "");
	}
	if (valid) {
		value_close(decoder->out, offset);
	}
	return valid;
}

bool decode_point(const struct decoder *decoder, const cJSON *json) {
	if (cJSON_IsNumber(json) && fields[decoder->field].max_items) {
		return decoder_expected(decoder, "pairs, as in [[0,0],[5,0]] or \"0,0 5,0\"", json, "");
	}
	return decode_items(decoder, json,
	                    &(struct list_form){decode_length, "," SPACE, 2, 2, "numbers for a point"},
	                    0);
}

bool decode_vertex(const struct decoder *decoder, const cJSON *json) {
	return decode_items(decoder, json,
	                    &(struct list_form){decode_length, "," SPACE, 3, 3, "numbers for a point"},
	                    0);
}

bool decode_row(const struct decoder *decoder, const cJSON *json) {
	if (cJSON_IsObject(json)) {
		return decoder_expected(decoder, "arrays of cells", json,
		                        ": pick them, as jq 'map([.name, .size])' does");
	}
	return decode_items(decoder, json,
	                    &(struct list_form){decode_cell, ",", 0, LIMIT_CELLS, "cells in a row"}, 0);
}

bool decode_sample(const struct decoder *decoder, const cJSON *json) {
	return decode_items(decoder, json,
	                    &(struct list_form){decode_reading, SPACE, 0, LIMIT_SERIES, "series"}, 0);
}

bool decode_face(const struct decoder *decoder, const cJSON *json) {
	if (!cJSON_IsObject(json)) {
		return decoder_expected(decoder, "a list of objects with points", json, "");
	}
	return decode_record(decoder, &ops[PART_FACE], json, NULL);
}

bool decode_part(const struct decoder *decoder, const cJSON *json) {
	if (!cJSON_IsObject(json)) {
		return decoder_expected(
			decoder, fields[decoder->field].max_items ? "a list of objects" : "an object", json,
			"");
	}
	return decode_record(decoder, &ops[fields[decoder->field].part], json, NULL);
}

bool decode_list(const struct decoder *decoder, const cJSON *json) {
	const struct field *field = &fields[decoder->field];
	struct list_form form = {decode_item, "," SPACE, field->min_items, field->max_items, "items"};
	if (decoder->field == F_TRANSFORM && cJSON_IsString(json) && strchr(json->valuestring, '(')) {
		return decoder_expected(decoder, "a matrix's six numbers, as in 1,0,0,1,0,0", json, "");
	}
	/* As in SVG. */
	if (decoder->field == F_DASH && cJSON_IsString(json) &&
	    words_equal(json->valuestring, "none")) {
		return decode_items(decoder, &(cJSON){.type = cJSON_Array}, &form, 0);
	}
	bool lines = cJSON_IsString(json) && strchr(json->valuestring, '\n');
	size_t group = 0;
	switch (field->type) {
	case TYPE_POINT:
	case TYPE_VERTEX:
		group = field->type == TYPE_POINT ? 2 : 3;
		form.noun = "points";
		break;
	case TYPE_SAMPLE:
		form.separators = lines ? "\n" : SPACE;
		form.noun = "samples";
		break;
	case TYPE_ROW:
		form.separators = "\n";
		form.noun = "rows";
		break;
	case TYPE_CELL:
	case TYPE_TEXT:
	case TYPE_NAME:
	case TYPE_COLOR:
	case TYPE_STOP:
	case TYPE_MAPPING:
		form.separators = lines ? "\n" : ",";
		break;
	default:
		break;
	}
	return decode_items(decoder, json, &form, group);
}
