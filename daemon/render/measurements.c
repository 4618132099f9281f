#include "render/measurements.h"

#include "base/cache.h"

/* Enough for three passes over the deepest nest of groups. */
#define MAX_MEASUREMENTS 32

struct measurement {
	uint64_t room; /* A hash of all that the layout told the node. */
	struct point size;
};

void measurements_forget(struct measurements *measurements) {
	budget_free(measurements->list);
	measurements->list = NULL;
	measurements->count = 0;
}

static uint64_t hash_room(const struct draw_context *context) {
	const double room[] = {context->rect.w,           context->rect.h,
	                       context->sizes->font_size, context->sizes->padding,
	                       context->sizes->radius,    context->sizes->gap,
	                       context->on_plate};
	return cache_hash(&(struct cache_key){room, sizeof room});
}

/* With no memory for it, the node is only measured again. */
static void keep(struct measurements *measurements, struct budget *budget,
                 struct measurement measurement) {
	size_t count = measurements->count % MAX_MEASUREMENTS;
	struct measurement *list =
		budget_realloc(budget, measurements->list, (count + 1) * sizeof *list);
	if (list) {
		list[count] = measurement;
		measurements->list = list;
		measurements->count = count + 1;
	}
}

struct point measurements_find(struct measurements *measurements, struct draw_context *context,
                               uint64_t layout) {
	if (layout != measurements->layout && context->now >= measurements->changes_at) {
		measurements_forget(measurements);
	}
	measurements->layout = layout;
	uint64_t room = hash_room(context);
	for (size_t i = 0; i < measurements->count; i++) {
		if (measurements->list[i].room == room) {
			return measurements->list[i].size;
		}
	}
	context->redraw_in = !context->type->measure || context->type->keeps_size ? NEVER : 0;
	context->error->code = ERROR_NONE;
	struct point size = draw_measure(context);
	double changes_at = context->now + (context->error->code ? 0 : context->redraw_in);
	measurements->changes_at =
		measurements->count ? fmin(measurements->changes_at, changes_at) : changes_at;
	keep(measurements, context->resources->budget, (struct measurement){room, size});
	return size;
}
