#include "client/media/picture_size.h"

#include "client/connection/reply.h"
#include "protocol/json.h"
#include "protocol/number.h"
#include "protocol/words.h"

#define DEFAULT_SCREEN_W 1920
#define DEFAULT_SCREEN_H 1080

/* A picture may be larger than the screen, to be moved across it, but not without bound. */
#define MAX_SIDE 8192

/* The command's fields, over those that its object already has. */
struct placement {
	cJSON *given, *stored;
};

/* The command's own link may be in the middle of a batch, or have replies on their way. */
static void connect_beside(struct link *link, const struct link *model) {
	*link = model ? *model : (struct link){0};
	link->fd = -1;
	link->input = (struct buffer){0};
	link_close(link);
	if (!link_try(link) && link->wait_seconds > 0) {
		link_open(link);
	}
}

static cJSON *parse_given(const struct command *command) {
	struct buffer json = {0};
	struct fault ignored;
	command_write(command, &json, &ignored);
	cJSON *given = cJSON_ParseWithLength(json.data, json.length);
	buffer_finish(&json);
	return given;
}

static const cJSON *field_of(const struct placement *placement, const char *name) {
	return json_member(placement->given, name)
	           ?: json_member(json_member(placement->stored, "object"), name);
}

/* In pixels. 0 if the field is not a length. */
static double length_of(const cJSON *json, double whole) {
	double number = cJSON_IsNumber(json) ? json->valuedouble : 0;
	bool percent = false;
	if (cJSON_IsString(json) && !number_parse(json->valuestring, length_units, &number, &percent)) {
		return 0;
	}
	return percent ? number * whole / 100 : MAX(number, 0);
}

static int side_for(double length, double otherwise) {
	return (int)CLAMP((length > 0 ? length : otherwise) + 0.5, 1, MAX_SIDE);
}

static struct picture_size size_within(const struct placement *placement, double screen_w,
                                       double screen_h, bool named) {
	double w = length_of(field_of(placement, "w"), screen_w);
	double h = length_of(field_of(placement, "h"), screen_h);
	const char *fit = cJSON_GetStringValue(field_of(placement, "fit")) ?: "";
	bool tile =
		cJSON_IsString(field_of(placement, "group")) || cJSON_IsTrue(field_of(placement, "tile"));
	double open_side = w > 0 || h > 0 ? MAX_SIDE : MAX(screen_w, screen_h);
	return (struct picture_size){
		.w = side_for(w, open_side),
		.h = side_for(h, open_side),
		.cover = w > 0 && h > 0 && words_equal(fit, "cover"),
		.stretch = w > 0 && h > 0 && words_equal(fit, "stretch"),
		.natural = !(w > 0 || h > 0 || tile || named),
	};
}

struct picture_size picture_size_for(const struct command *command) {
	struct link link;
	connect_beside(&link, command->link);
	struct placement placement = {parse_given(command)};
	const char *id = json_string(placement.given, "id");
	placement.stored = id ? reply_query(&link, "get", id) : NULL;
	cJSON *info = reply_query(&link, "info", NULL);
	double w = json_number(info, "width"), h = json_number(info, "height");
	struct picture_size size =
		size_within(&placement, w > 0 ? w : DEFAULT_SCREEN_W, h > 0 ? h : DEFAULT_SCREEN_H,
	                command->op == &ops[OP_LOAD]);
	cJSON_Delete(info);
	cJSON_Delete(placement.stored);
	cJSON_Delete(placement.given);
	link_finish(&link);
	return size;
}
