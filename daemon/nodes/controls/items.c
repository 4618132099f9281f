#include "nodes/controls/items/look.h"
#include "nodes/controls/items/ticks.h"
#include "nodes/controls/scroll.h"

void items_show_time(struct draw_context *context, const struct value *time, struct shown *shown) {
	*shown->text = '\0';
	if (!time) {
		return;
	}
	bool is_date = time->kind == VALUE_TEXT && time->length == sizeof "2026-12-31" - 1 &&
	               value_text(time)[4] == '-';
	const struct {
		struct record record;
		struct value as;
	} stat = {{{sizeof stat, VALUE_RECORD, .op = OP_STAT}},
	          {sizeof stat.as, VALUE_KEYWORD, F_AS, .keyword = is_date ? AS_DAY : AS_AGO}};
	struct format format;
	format_init(&format, &stat.record, &context->resources->locale, context->wall);
	struct shown age;
	format_show(&format, time, &age);
	shown_join(&age, shown->text, sizeof shown->text);
	draw_changes_in(context, age.redraw_in);
}

static bool rotates(const struct record *record) {
	return record_find(record, F_ROTATION);
}

static bool draw_items(struct draw_context *context) {
	(rotates(context->target) ? items_draw_headline : items_draw_list)(context);
	return true;
}

static struct point measure_items(struct draw_context *context) {
	return (rotates(context->target) ? items_measure_headline : items_measure_list)(context);
}

static struct control_reaction use_items(const struct control_input *input) {
	const struct ticks *ticks = input->state;
	value_put_boolean(input->new_value, F_TICK,
	                  !ticks->rows[scroll_row_of(input->target->part)].done);
	return (struct control_reaction){.ticks = true};
}

static bool check_items(const struct node_change *change) {
	if (rotates(change->record) && record_boolean(change->record, F_CHECKLIST)) {
		return error_set(
			change->error, ERROR_BAD_VALUE, "rotate",
			"items has check or rotate, not both: a row would change under the finger");
	}
	bool has_key = record_find(change->update, F_ROW_KEY);
	if (has_key != (record_find(change->update, F_TICK) != NULL)) {
		return error_set(change->error, ERROR_MISSING_FIELD, has_key ? "value" : "key",
		                 "ticking a row needs both key and value");
	}
	return true;
}

static void judge_items(struct verdict *verdict, struct draw_context *context) {
	if (!items_rows(context)) {
		verdict->content =
			record_find(context->target, F_ITEM_ROWS) ? CONTENT_EMPTY : CONTENT_ABSENT;
	}
}

const struct node_type items_type = {
	.check = check_items,
	.update = ticks_update,
	.encode = ticks_encode,
	.destroy = budget_free,
	.judge = judge_items,
	.measure = measure_items,
	.input = use_items,
	.draw = draw_items,
	.least_size = {104, 56}, /* Several words on several lines. */
};
