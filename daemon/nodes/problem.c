/* A message that only the strip shows. */

#include "render/draw.h"

static void judge_problem(struct verdict *verdict, struct draw_context *context) {
	verdict_add(verdict, SEVERITY_UNKNOWN, NULL, record_text(context->record, F_PROBLEM));
}

static bool draw_problem(struct draw_context *context) {
	return true;
}

const struct node_type problem_type = {.judge = judge_problem, .draw = draw_problem};
