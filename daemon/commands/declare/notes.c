#include "commands/declare/notes.h"

#include <string.h>

#include "commands/declare/declare.h"
#include "scene/declaration.h"
#include "scene/loading.h"

void notes_init(struct notes *notes, struct scene *scene) {
	struct budget *budget = scene->resources.budget;
	*notes = (struct notes){
		.scene = scene,
		.declaration = declaration_create(budget, OWNER_SCENE_FILE),
		.declare = budget_buffer(budget),
		.serials = budget_buffer(budget),
		.unloaded = budget_buffer(budget),
	};
	value_open_record(&notes->declare, OP_DECLARE, FIELD_NONE);
	notes->list_offset = value_open(&notes->declare, VALUE_LIST, F_COMMANDS);
	notes->declare.failed |= !notes->declaration;
}

void notes_finish(struct notes *notes) {
	declaration_destroy(notes->declaration);
	buffer_finish(&notes->declare);
	buffer_finish(&notes->serials);
	buffer_finish(&notes->unloaded);
	*notes = (struct notes){0};
}

static void add_painting(struct notes *notes, const struct record *command) {
	struct subject *canvas =
		declaration_subject(notes->declaration, notes->scene->resources.budget, SUBJECT_CANVAS);
	notes->declare.failed = !canvas || !subject_add_painting(canvas, command);
}

void notes_add(struct notes *notes, const struct record *command) {
	bool is_set = record_op(command) == OP_SET;
	if (notes->declare.failed) {
		return;
	}
	if (!is_set && !record_is_declarable(command)) {
		if (handler_for(command) == &paint_handler) {
			add_painting(notes, command);
		}
		return;
	}
	const char *id = record_op(command) == OP_PAGE ? NULL : record_text(command, F_ID);
	const struct node *node = id ? tree_find(&notes->scene->tree, id) : NULL;
	buffer_append(&notes->serials, &(uint64_t){node ? node->serial : 0}, sizeof(uint64_t));
	if (is_set && node) {
		record_from_set(&notes->declare, command, record_op(node->record), &(struct error){0});
	} else {
		value_put_copy(&notes->declare, &command->head);
	}
}

static bool still_holds(struct notes *notes, const struct record *command, uint64_t serial) {
	const char *id = record_text(command, F_ID);
	if (record_is(command, OP_IS_OBJECT)) {
		const struct node *node = tree_find(&notes->scene->tree, id);
		return node && node->serial == serial;
	}
	if (record_op(command) != OP_LOAD) {
		return true;
	}
	const char *name = record_text(command, F_NAME);
	const struct named_image *image =
		index_find(&notes->scene->resources.named_images.by_name, name);
	if (image && image->unloaded) {
		buffer_append(&notes->unloaded, name, strlen(name) + 1);
	}
	return image;
}

bool notes_close(struct notes *notes) {
	struct buffer *out = &notes->declare;
	if (out->failed || notes->serials.failed) {
		return false;
	}
	const uint64_t *serial = (const uint64_t *)notes->serials.data;
	size_t end = out->length;
	out->length = notes->list_offset + sizeof(struct value);
	for (size_t offset = out->length; offset < end; serial++) {
		const struct record *command = (const struct record *)(out->data + offset);
		size_t bytes = command->head.bytes;
		if (still_holds(notes, command, *serial)) {
			memmove(out->data + out->length, command, bytes);
			out->length += bytes;
		}
		offset += bytes;
	}
	value_close(out, notes->list_offset);
	value_close(out, 0);
	return true;
}

void notes_unload(struct notes *notes) {
	const struct buffer *names = &notes->unloaded;
	for (size_t at = 0; at < names->length; at += strlen(names->data + at) + 1) {
		scene_unload(notes->scene, names->data + at, &(struct error){0});
	}
}
