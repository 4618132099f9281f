#include "model/node.h"

#include <string.h>

#include "base/clock.h"
#include "images/image.h"
#include "model/tree.h"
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

bool node_suits_page(const struct node *node, const char *page) {
	for (; !node_is_root(node); node = node->parent) {
		if (node->page && (!page || strcmp(node->page->name, page) != 0)) {
			return false;
		}
	}
	return true;
}

bool record_is_tile(const struct record *record) {
	if (!record_is(record, OP_CAN_TILE) || record_find(record, F_X) || record_find(record, F_Y)) {
		return false;
	}
	const struct value *tile = record_find(record, F_TILE);
	return tile ? tile->boolean : !record_is(record, OP_DRAWS) || record_find(record, F_GROUP);
}

double node_ttl(const struct node *node) {
	const struct value *ttl = record_find(node->record, F_TTL);
	return ttl ? ttl->number : node->type->default_ttl;
}

bool field_is_data(enum op_id op, enum field_id field) {
	bool steers = field == F_ANIMATE || field == F_SEQ;
	return field == ops[op].payload || field == F_NOTE ||
	       (fields[field].flags & (FIELD_RENEWS | FIELD_TRANSIENT) && !steers);
}

void record_put_without_data(struct buffer *out, const struct record *record) {
	size_t offset = value_open_record(out, record_op(record), FIELD_NONE);
	value_for_each(value, &record->head) {
		if (!field_is_data(record_op(record), value->field)) {
			value_put_copy(out, value);
		}
	}
	value_close(out, offset);
}

bool node_expires_by_removal(const struct node *node) {
	const struct value *expire = record_find(node->record, F_EXPIRE);
	return expire ? expire->keyword == EXPIRE_REMOVE
	              : !record_is(node->record, OP_IS_WIDGET) && !node->type->default_ttl;
}

static void put_stale(struct buffer *out, const struct node *node) {
	if (node->told_stale) {
		json_put_boolean(out, fields[F_STALE].name, true);
	}
}

void node_encode_members(struct buffer *out, const struct node *node, double now, double wall) {
	record_encode_members(out, node->record);
	put_stale(out, node);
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
	put_stale(out, node);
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
