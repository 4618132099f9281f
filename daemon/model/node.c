#include "model/node.h"

#include <string.h>

#include "base/clock.h"
#include "images/image.h"
#include "protocol/encode.h"
#include "protocol/json_writer.h"

void node_init(struct node *node) {
	*node = (struct node){.expires_at = NEVER};
	list_init(&node->children);
	list_init(&node->sibling_link);
	list_init(&node->image_link);
	list_init(&node->attachments);
}

struct node *node_create(struct budget *budget, const struct node_type *type, const char *id) {
	size_t bytes = strlen(id) + 1;
	struct node *node = budget_alloc(budget, sizeof *node + bytes);
	if (node) {
		node_init(node);
		node->type = type;
		node->id = memcpy(node + 1, id, bytes);
	}
	return node;
}

void node_destroy(struct node *node) {
	if (!node) {
		return;
	}
	if (node->state) {
		node->type->destroy(node->state);
	}
	easing_finish(&node->easing);
	image_unref(node->image);
	budget_free(node->record);
	budget_free(node);
}

struct node *node_next(const struct node *node) {
	if (!list_empty(&node->children)) {
		return CONTAINER_OF(node->children.next, struct node, sibling_link);
	}
	while (node->parent && node->sibling_link.next == &node->parent->children) {
		node = node->parent;
	}
	return node->parent ? CONTAINER_OF(node->sibling_link.next, struct node, sibling_link) : NULL;
}

bool node_is_within(const struct node *node, const struct node *ancestor) {
	while (node && node != ancestor) {
		node = node->parent;
	}
	return node;
}

bool record_is_tile(const struct record *record) {
	if (!record_is(record, OP_CAN_TILE) || record_find(record, F_X) || record_find(record, F_Y)) {
		return false;
	}
	const struct value *tile = record_find(record, F_TILE);
	return tile ? tile->boolean : !record_is(record, OP_DRAWS) || record_find(record, F_GROUP);
}

bool node_expires_by_removal(const struct node *node) {
	const struct value *expire = record_find(node->record, F_EXPIRE);
	return expire ? expire->keyword == EXPIRE_REMOVE : !record_is(node->record, OP_IS_WIDGET);
}

void node_encode_members(struct buffer *out, const struct node *node, double now, double wall) {
	record_encode_members(out, node->record);
	if (node->state && node->type->encode) {
		node->type->encode(out, node->state, now, wall);
	}
}

bool node_encode_next(struct buffer *out, const struct node *node, size_t *position) {
	if (!node->state || !node->type->encode_next) {
		return false;
	}
	size_t length = out->length;
	json_put_string(out, "op", ops[record_op(node->record)].name);
	json_put_string(out, "id", node->id);
	bool more = node->type->encode_next(out, node->state, position);
	if (!more && !out->failed) {
		buffer_truncate(out, length);
	}
	return more;
}

bool node_survives_restart(const struct node *node) {
	return node_is_root(node) ||
	       (!(record_find(node->record, F_TTL) && node_expires_by_removal(node)) &&
	        node_survives_restart(node->parent));
}
