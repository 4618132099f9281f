#include "client/run/apply.h"

#include <string.h>

#include "client/run/inventory.h"
#include "client/run/timetable.h"
#include "protocol/json.h"
#include "protocol/json_writer.h"
#include "protocol/limits.h"

/* Files that would make the frame longer than this follow it, each by itself. */
#define FRAME_FILE_BYTES (LIMIT_LINE_BYTES / 2)

/* The order of sending. A group that goes takes its members with it, so they move out first. */
enum step {
	STEP_SETTINGS,
	STEP_GROUPS,
	STEP_MEMBERS,
	STEP_FORMER_GROUPS, /* Other objects that take a group's id. */
};

struct change {
	const struct screen_file *file;
	const struct entry_list *previous; /* May be NULL. */
	struct entry_list present;         /* What the daemon has. */
	struct frame frame;
};

static bool is_owned(const struct change *change, const struct entry *present) {
	const char *owner = json_string(present->fields, "owner");
	return owner && strcmp(owner, change->file->owner) == 0;
}

/* What the daemon has under that entry's key, if an update would merge into it. */
static const struct entry *find_present(const struct change *change, const struct entry *entry) {
	const struct entry *present = entry_list_find(&change->present, entry->key);
	return present && present->op == entry->op ? present : NULL;
}

static void mark_unmatched(const struct entry_list *list, const struct entry_list *other) {
	struct entry *entry, *candidate;
	for (size_t i = 0; (entry = entry_list_at_line(list, i)); i++) {
		entry->unmatched = true;
		for (size_t j = 0; entry->unmatched && (candidate = entry_list_at_line(other, j)); j++) {
			entry->unmatched = !entry_equal(entry, candidate);
		}
	}
}

static bool has_unmatched(const struct entry_list *list, const char *key) {
	const struct entry *entry;
	for (size_t i = 0; (entry = entry_list_at_line(list, i)); i++) {
		if (entry->unmatched && strcmp(entry->key, key) == 0) {
			return true;
		}
	}
	return false;
}

static bool has_changed_at_lines(const struct change *change, const char *key) {
	return has_unmatched(&change->file->entries, key) || has_unmatched(change->previous, key);
}

/* Whether the lines with this key, `at` lines too, must be sent. */
static bool is_outdated(const struct change *change, const char *key) {
	const struct entry *now = entry_list_find(&change->file->entries, key);
	const struct entry *before = entry_list_find(change->previous, key);
	if (!change->previous || (now && before ? !entry_equal(now, before) : now != before)) {
		return true;
	}
	return (now && now->kind == ENTRY_OBJECT && !find_present(change, now)) ||
	       has_changed_at_lines(change, key);
}

static bool is_replayed(const struct entry *entry, const void *change) {
	return is_outdated(change, entry->key);
}

/* Collects, as members of `resets`, the fields that `before` gave and `kept` does not. */
static void add_resets(cJSON *resets, const struct op *op, const struct entry *before,
                       const cJSON *kept) {
	for (const cJSON *member = before->fields->child; member; member = member->next) {
		const char *name = member->string;
		enum field_id field = command_field(op, name);
		if (!field || fields[field].flags & FIELD_TRANSIENT || json_member(kept, name) ||
		    json_member(resets, name)) {
			continue;
		}
		/* The display's fields have no default for null to restore. */
		if (field == F_POWER || field == F_BRIGHTNESS) {
			cJSON_AddNumberToObject(resets, name, 1);
		} else {
			cJSON_AddNullToObject(resets, name);
		}
	}
}

static void add_resets_of_at_lines(cJSON *resets, const struct change *change,
                                   const struct entry *entry) {
	const struct entry *before;
	for (size_t i = 0; (before = entry_list_at_line(change->previous, i)); i++) {
		if (before->unmatched && strcmp(before->key, entry->key) == 0) {
			add_resets(resets, entry->op, before, entry->fields);
		}
	}
}

static void reset_field(cJSON *resets, const struct entry *entry, const char *name) {
	if (command_field(entry->op, name) && !json_member(entry->fields, name) &&
	    !json_member(resets, name)) {
		cJSON_AddNullToObject(resets, name);
	}
}

/* With nothing to renew it and no ttl to mark it, the last value would pass for a live one. */
static void reset_value(cJSON *resets, const struct entry *entry) {
	enum field_id field = entry->op->payload;
	if (entry->op->flags & OP_IS_WIDGET && field && !(fields[field].flags & FIELD_TRANSIENT)) {
		reset_field(resets, entry, fields[field].name);
	}
}

/* A source sets these from its data, so they stay until it does so again. */
static void keep_supplied(cJSON *resets, const struct entry *entry) {
	const enum field_id supplied[] = {F_HEADINGS, F_SERIES, F_HISTORY, entry->op->payload};
	for (size_t i = 0; i < ARRAY_LENGTH(supplied); i++) {
		if (supplied[i] && (entry->has_options || supplied[i] == F_HEADINGS ||
		                    supplied[i] == entry->op->payload)) {
			cJSON_DeleteItemFromObjectCaseSensitive(resets, fields[supplied[i]].name);
		}
	}
}

/* The entry's line in the previous version, or else what the daemon has. May be NULL. */
static const struct entry *find_before(const struct change *change, const struct entry *entry) {
	const struct entry *before = entry_list_find(change->previous, entry->key);
	return before && before->op == entry->op ? before : find_present(change, entry);
}

static cJSON *find_resets(const struct change *change, const struct entry *entry) {
	cJSON *resets = cJSON_CreateObject();
	const struct entry *before = find_before(change, entry);
	if (before) {
		add_resets(resets, entry->op, before, entry->fields);
	}
	add_resets_of_at_lines(resets, change, entry);
	if (before && ((entry_has_source(before) && !entry_has_same_source(before, entry)) ||
	               (before->on && !entry->on))) {
		reset_field(resets, entry, "note");
	}
	if (entry_has_source(entry)) {
		keep_supplied(resets, entry);
	} else if (before && (entry_has_source(before) || json_member(resets, "ttl"))) {
		reset_value(resets, entry);
	}
	return resets;
}

/* A file that cannot be read is left to its job, which says so on the tile. */
static bool open_with_file(struct change *change, struct entry *entry, struct command *command) {
	struct fault fault;
	bool opened = entry_open_command(entry, command, &fault);
	command->link = change->file->link;
	entry->file_sent = opened && entry->file && entry_attach_file(command, entry->file, &fault) &&
	                   change->frame.json.length + command->json.length < FRAME_FILE_BYTES;
	if (entry->file_sent) {
		return true;
	}
	command_finish(command);
	return entry_open_command(entry, command, &fault);
}

/* Returns false if the entry cannot be sent until its data comes. */
static bool stand_in_for_data(const struct change *change, const struct entry *entry,
                              struct command *command) {
	if (!entry_has_source(entry) || entry->file_sent || entry->op->flags & OP_IS_WIDGET ||
	    find_present(change, entry)) {
		return true;
	}
	json_put_string(&command->json, fields[F_TEXT].name, "");
	return entry->op == &ops[OP_TEXT];
}

/* The daemon merges a field such as `column` member by member, so a deleted member would stay. */
static void reset_changed_objects(struct change *change, struct entry *entry) {
	const struct entry *before = find_before(change, entry);
	const cJSON *member;
	cJSON_ArrayForEach(member, entry->fields) {
		const cJSON *old = before ? json_member(before->fields, member->string) : NULL;
		if (entry->kind == ENTRY_OBJECT && cJSON_IsObject(old) && find_present(change, entry) &&
		    !cJSON_Compare(old, member, true)) {
			frame_add_reset(&change->frame, entry, member->string);
		}
	}
}

/*
 * Adds only the fields that an edit changed, so that a new label or rank neither appends a sample
 * again nor undoes what a finger or a script has set. False if the whole line must be sent.
 */
static bool add_changed_fields(struct change *change, struct entry *entry, const cJSON *resets) {
	const struct entry *before = entry_list_find(change->previous, entry->key);
	if (entry->kind != ENTRY_OBJECT || !before || !entry_has_same_source(before, entry) ||
	    !find_present(change, entry) || has_changed_at_lines(change, entry->key)) {
		return false;
	}
	cJSON *command = cJSON_Duplicate(resets, true);
	bool only_moves = !cJSON_GetArraySize(resets);
	const cJSON *member;
	cJSON_ArrayForEach(member, entry->fields) {
		enum field_id field = command_field(entry->op, member->string);
		bool changed = !cJSON_Compare(member, json_member(before->fields, member->string), true);
		only_moves &= !changed || field == F_ORDER || field == F_Z;
		if (changed || field == F_ID || strcmp(member->string, "op") == 0) {
			cJSON_AddItemToObject(command, member->string, cJSON_Duplicate(member, true));
		}
	}
	/* How a file is read can depend on other fields, as a picture's size does. */
	bool suffices = only_moves || !entry->file;
	if (suffices) {
		frame_add_json(&change->frame, entry, command);
	}
	cJSON_Delete(command);
	return suffices;
}

static void add_whole_line(struct change *change, struct entry *entry, cJSON *resets) {
	struct command command;
	entry->lacks_data = entry->file || !find_present(change, entry);
	if (entry->file) {
		reset_field(resets, entry, "note");
	}
	if (open_with_file(change, entry, &command) && stand_in_for_data(change, entry, &command)) {
		for (const cJSON *reset = resets ? resets->child : NULL; reset; reset = reset->next) {
			const char *value = cJSON_IsNull(reset) ? "null" : "1";
			json_put_raw(&command.json, reset->string, value, strlen(value));
		}
		frame_add_command(&change->frame, entry, &command);
	}
	command_finish(&command);
}

static void add_entry(struct change *change, struct entry *entry) {
	cJSON *resets = find_resets(change, entry);
	reset_changed_objects(change, entry);
	if (!add_changed_fields(change, entry, resets)) {
		add_whole_line(change, entry, resets);
	}
	cJSON_Delete(resets);
}

static bool is_group(const struct entry *entry) {
	return entry && entry->kind == ENTRY_OBJECT && strcmp(entry->op->name, "group") == 0;
}

/* Takes a group out of its old parent first, which may be about to become its member. */
static void detach_moved_groups(struct change *change) {
	entry_list_for_each(entry, &change->file->entries) {
		const struct entry *present = is_group(entry) ? find_present(change, entry) : NULL;
		const cJSON *parent = present ? json_member(present->fields, "group") : NULL;
		if (parent && is_owned(change, present) && is_outdated(change, entry->key) &&
		    !cJSON_Compare(parent, json_member(entry->fields, "group"), true)) {
			frame_add_reset(&change->frame, entry, "group");
		}
	}
}

static enum step step_of(const struct entry *entry, const struct entry *present) {
	return entry->kind == ENTRY_SETTING ? STEP_SETTINGS
	       : is_group(entry)            ? STEP_GROUPS
	       : is_group(present)          ? STEP_FORMER_GROUPS
	                                    : STEP_MEMBERS;
}

static void add_entries(struct change *change, enum step step) {
	entry_list_for_each(entry, &change->file->entries) {
		if (entry->kind != ENTRY_OBJECT && entry->kind != ENTRY_SETTING) {
			continue;
		}
		const struct entry *present = entry_list_find(&change->present, entry->key);
		bool is_anothers_group = entry->implied && present && !is_owned(change, present);
		if (step_of(entry, present) != step || is_anothers_group ||
		    !is_outdated(change, entry->key)) {
			continue;
		}
		if (step == STEP_FORMER_GROUPS) {
			frame_add_simple(&change->frame, OP_REMOVE, "id", entry_id(entry));
		}
		add_entry(change, entry);
	}
}

/* Whether an `at` line makes the object with this key. */
static bool is_scheduled(const struct change *change, const char *key) {
	const struct entry *entry;
	for (size_t i = 0; (entry = entry_list_at_line(&change->file->entries, i)); i++) {
		if (entry->op->flags & OP_IS_OBJECT && strcmp(entry->key, key) == 0) {
			return true;
		}
	}
	return false;
}

/* For a setting that has lost a line, and has no plain line left to carry the resets. */
static void undo_setting(struct change *change, const struct entry *gone) {
	if (gone->op == &ops[OP_LOAD]) {
		frame_add_simple(&change->frame, OP_UNLOAD, "name", json_string(gone->fields, "name"));
		return;
	}
	cJSON *command = cJSON_CreateObject();
	cJSON_AddStringToObject(command, "op", gone->op->name);
	if (json_string(gone->fields, "screen")) {
		cJSON_AddStringToObject(command, "screen", json_string(gone->fields, "screen"));
	}
	add_resets(command, gone->op, gone, NULL);
	frame_add_json(&change->frame, NULL, command);
	cJSON_Delete(command);
}

static void undo_deleted_settings(struct change *change) {
	const struct entry_list *entries = &change->file->entries;
	entry_list_for_each(before, change->previous ? change->previous : &change->present) {
		bool is_setting = before->op && !entry_id(before) && before->op != &ops[OP_REMOVE];
		if (is_setting && !entry_list_find(entries, before->key) &&
		    (change->previous ? before->kind != ENTRY_AT || before->unmatched
		                      : is_owned(change, before))) {
			undo_setting(change, before);
		}
	}
}

static void remove_deleted_objects(struct change *change) {
	entry_list_for_each(present, &change->present) {
		if (present->kind == ENTRY_OBJECT && is_owned(change, present) &&
		    !entry_list_find(&change->file->entries, present->key) &&
		    (!is_scheduled(change, present->key) ||
		     (change->previous && is_outdated(change, present->key)))) {
			frame_add_simple(&change->frame, OP_REMOVE, "id", entry_id(present));
		}
	}
}

/* A file that the daemon refuses is sent again by its job, which reports it. */
static bool is_worth_reporting(const struct screen_file *file, struct entry *entry,
                               const cJSON *error) {
	bool had_file = entry && entry->file_sent;
	if (had_file) {
		entry->file_sent = false;
	}
	return !had_file;
}

enum status apply_file(const struct screen_file *file, const struct screen_file *previous,
                       struct channel *channel, time_t now) {
	struct change change = {file, previous ? &previous->entries : NULL, .frame = {file}};
	enum status status = inventory_take(&change.present, channel);
	if (!status) {
		mark_unmatched(&file->entries, change.previous);
		mark_unmatched(change.previous, &file->entries);
		undo_deleted_settings(&change);
		detach_moved_groups(&change);
		for (enum step step = STEP_SETTINGS; step <= STEP_FORMER_GROUPS; step++) {
			add_entries(&change, step);
		}
		remove_deleted_objects(&change);
		timetable_add_replay(&change.frame, now, is_replayed, &change);
		status = frame_send(&change.frame, channel, is_worth_reporting);
	}
	entry_list_finish(&change.present);
	return status;
}
