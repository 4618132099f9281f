#include "nodes/blank.h"

#include "nodes/card.h"

static void judge_blank(struct verdict *verdict, struct draw_context *context) {
	verdict->content = CONTENT_ABSENT;
}

const struct node_type blank_type = {.draw = card_draw_blank, .judge = judge_blank};
