#include "client/run/inventory.h"

#include <string.h>

#include "client/reply.h"
#include "protocol/json.h"
#include "protocol/json_stream.h"

static void drop_data(const struct entry *entry) {
	for (cJSON *member = cJSON_GetArrayItem(entry->fields, 0), *next; member; member = next) {
		enum field_id field = command_field(entry->op, member->string);
		next = member->next;
		if (field && (field == entry->op->payload ||
		              fields[field].flags & (FIELD_RENEWS | FIELD_TRANSIENT))) {
			cJSON_Delete(cJSON_DetachItemViaPointer(entry->fields, member));
		}
	}
}

/* An op that only a newer daemon knows is left out. False when out of memory. */
static bool add_command(struct entry_list *list, struct json_piece piece) {
	struct entry entry = {.fields = cJSON_ParseWithLength(piece.text, piece.length)};
	const char *name = json_string(entry.fields, "op");
	if (entry.fields && !name && reply_error(entry.fields)) {
		report(STATUS_REFUSED, "cannot tell what is on the screen: %s", reply_error(entry.fields));
	}
	if (!name || !(entry.op = op_find(name, &(struct error){0}))) {
		bool parsed = entry.fields;
		entry_finish(&entry);
		return parsed;
	}
	entry.kind = entry_id(&entry) ? ENTRY_OBJECT : ENTRY_SETTING;
	drop_data(&entry);
	if (!entry_make_key(&entry)) {
		entry_finish(&entry);
		return false;
	}
	return entry_list_add(list, &entry);
}

enum status inventory_take(struct entry_list *list, struct channel *channel) {
	static const char request[] = "{\"op\":\"dump\"}";
	*list = (struct entry_list){0};
	const char *line = channel_ask_text(channel, request, sizeof request - 1);
	if (!line) {
		return STATUS_NO_DAEMON;
	}
	/* A command at a time, since a parsed history takes many times the memory of its text. */
	struct json_stream stream = {.line = 1};
	buffer_append_text(&stream.input, line);
	bool complete = !stream.input.failed;
	for (struct json_piece piece; complete && json_stream_next_request(&stream, true, &piece);) {
		complete = add_command(list, piece);
	}
	buffer_finish(&stream.input);
	return complete && entry_list_index(list) ? STATUS_DONE : report_no_memory();
}
