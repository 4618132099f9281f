#include "client/run/trial.h"

#include <stdio.h>
#include <string.h>

#include "client/run/frame.h"
#include "client/run/inventory.h"
#include "protocol/json.h"

#define COPY_PREFIX "scanout-run-trial-"

static void put_member(cJSON *command, const char *name, cJSON *value) {
	cJSON_DeleteItemFromObjectCaseSensitive(command, name);
	if (!cJSON_AddItemToObject(command, name, value)) {
		cJSON_Delete(value);
	}
}

static void name_copy(cJSON *command, const char *member, const struct entry_list *entries,
                      const struct entry *original) {
	char id[sizeof COPY_PREFIX + 24];
	snprintf(id, sizeof id, COPY_PREFIX "%td", original - (struct entry *)entries->items.data);
	put_member(command, member, cJSON_CreateString(id));
}

/* An `at` line is tried on top of the copy of the object that it changes, if the file has that. */
static void add_copy(struct frame *frame, struct entry *entry, const struct entry *target) {
	const struct entry_list *entries = &frame->file->entries;
	const char *group_id = json_string(entry->fields, "group");
	const struct entry *group = group_id ? entry_list_find_object(entries, group_id) : NULL;
	cJSON *command = cJSON_Duplicate(entry->fields, true);
	name_copy(command, "id", entries, target);
	if (group_id) {
		name_copy(command, "group", entries, group ? group : entry);
	}
	if (entry_has_source(entry) && entry->op->payload == F_TEXT) {
		cJSON_AddStringToObject(command, fields[F_TEXT].name, "x");
	}
	put_member(command, "visible", cJSON_CreateFalse());
	frame_add_json(frame, entry, command);
	cJSON_Delete(command);
}

static bool needs_data(const struct entry *entry) {
	return entry_has_source(entry) && !(entry->op->flags & OP_IS_WIDGET) &&
	       entry->op->payload != F_TEXT;
}

static void add_copies(struct frame *frame) {
	const struct entry_list *entries = &frame->file->entries;
	entry_list_for_each(entry, entries) {
		if (entry->kind == ENTRY_OBJECT && !needs_data(entry)) {
			add_copy(frame, entry, entry);
		}
	}
	entry_list_for_each(entry, entries) {
		bool changes_object = entry->kind == ENTRY_AT && entry_id(entry) &&
		                      entry->op != &ops[OP_REMOVE] && !json_member(entry->fields, "group");
		const struct entry *target = changes_object ? entry_list_find(entries, entry->key) : NULL;
		if (target && !needs_data(target) && !needs_data(entry)) {
			add_copy(frame, entry, target);
		}
	}
	frame_add_simple(frame, OP_REMOVE, "match", COPY_PREFIX "*");
}

/* The daemon has one theme, so the file's is set and then undone. */
static enum status add_theme(struct frame *frame, struct entry *theme, struct channel *channel) {
	struct entry_list present;
	enum status status = inventory_take(&present, channel);
	const struct entry *before = entry_list_find(&present, theme->key);
	cJSON *undo = before ? cJSON_Duplicate(before->fields, true) : cJSON_CreateObject();
	for (const cJSON *member = theme->fields->child; member; member = member->next) {
		if (!json_member(undo, member->string)) {
			cJSON_AddNullToObject(undo, member->string);
		}
	}
	put_member(undo, "op", cJSON_CreateString(theme->op->name));
	frame_add_json(frame, theme, theme->fields);
	frame_add_json(frame, NULL, undo);
	cJSON_Delete(undo);
	entry_list_finish(&present);
	return status;
}

static bool names_loaded_image(const struct screen_file *file, const struct entry *entry) {
	entry_list_for_each(load, &file->entries) {
		const char *name = load->op == &ops[OP_LOAD] ? json_string(load->fields, "name") : NULL;
		if (name && memmem(entry->words.data, entry->words.length, name, strlen(name))) {
			return true;
		}
	}
	return false;
}

/* The copies take room that the objects themselves will not, and no image is loaded for them. */
static bool is_mistake(const struct screen_file *file, struct entry *entry, const cJSON *error) {
	const char *code = json_string(error, "code");
	return entry && code && strcmp(code, error_code_name(ERROR_LIMIT)) != 0 &&
	       !(strcmp(code, error_code_name(ERROR_NOT_FOUND)) == 0 &&
	         (entry->op == &ops[OP_SET] || names_loaded_image(file, entry)));
}

enum status trial_run(const struct screen_file *file, struct channel *channel) {
	struct frame frame = {file};
	enum status status = STATUS_DONE;
	entry_list_for_each(entry, &file->entries) {
		if (entry->op == &ops[OP_THEME]) {
			enum status added = add_theme(&frame, entry, channel);
			status = MAX(status, added);
		}
	}
	add_copies(&frame);
	enum status sent = frame_send(&frame, channel, is_mistake);
	return MAX(status, sent);
}
