#include "nodes/blank.h"

#include "nodes/card.h"

static void judge_blank(struct verdict *verdict, struct draw_context *context) {
	verdict->content = CONTENT_ABSENT;
}

const struct node_type *blank_type_for(const struct node_type *type) {
	static const struct node_type plain = {.draw = card_draw_blank};
	static const struct node_type judged = {.draw = card_draw_blank, .judge = judge_blank};
	return type->judge ? &judged : &plain;
}
