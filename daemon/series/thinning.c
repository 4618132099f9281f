#include "series/thinning.h"

#include "base/budget.h"
#include "series/settings.h"
#include "series/stack.h"

/* The series of a store share these, so that many of them hold little more than a few do. */
#define ALL_SAMPLES 65536
#define ALL_BUCKETS 32768
#define FEWEST_SAMPLES 256
#define MOST_SAMPLES 4096
#define FEWEST_BUCKETS 256
/* About one for each pixel of a wide chart. */
#define MOST_BUCKETS 1024
#define MAX_KINDS 8
/* A time is rounded to a millisecond, so two that are nearer than this are the same. */
#define SAME_SECONDS 0.0005

struct thinning {
	struct store *store;
	const struct node_change *change;
	struct window window; /* It ends where the samples that stay begin. */
	double bucket_seconds;

	/* The new summaries of one series. */
	struct span *spans;
	size_t count, capacity;
	bool failed;
};

static double bucket_of(const struct thinning *thinning, double time) {
	return floor(time / thinning->bucket_seconds);
}

static struct span *last_span(const struct thinning *thinning) {
	return thinning->count ? &thinning->spans[thinning->count - 1] : NULL;
}

static void push(struct thinning *thinning, const struct span *span) {
	thinning->failed =
		thinning->failed || !budget_reserve(thinning->change->budget, &thinning->spans,
	                                        &thinning->capacity, thinning->count + 1, sizeof *span);
	if (!thinning->failed) {
		thinning->spans[thinning->count++] = *span;
	}
}

static void replace_samples(struct thinning *thinning, struct series *series, size_t thinned) {
	struct samples *samples = &series->samples;
	/* A rate needs the reading before it. */
	samples_keep_last(samples, samples->count - thinned + thinning->store->counters);
	if (thinning->failed) {
		budget_free(thinning->spans);
	} else if (thinning->count) {
		struct span *tight = budget_realloc(thinning->change->budget, thinning->spans,
		                                    thinning->count * sizeof *tight);
		budget_free(series->summaries);
		series->summaries = tight ? tight : thinning->spans;
		series->summary_count = thinning->count;
	}
	thinning->spans = NULL;
	thinning->count = thinning->capacity = 0;
	thinning->failed = false;
}

/* The newest sample that has come always stays, since it is the present value. */
static struct walk walk_old(const struct thinning *thinning, size_t index,
                            const struct part *part) {
	const struct series *series = thinning->store->series[index];
	struct walk walk;
	walk_init(&walk, series, &thinning->window, settings_holds(part, thinning->store));
	size_t come = samples_count_before(&series->samples, thinning->change->wall + 0.001);
	walk.sample_end = MAX(MIN(walk.sample_end, MAX(come, 1) - 1), walk.sample);
	return walk;
}

static void thin_numbers(struct thinning *thinning, struct stack *stack, const struct walk *walk) {
	struct layer layer;
	struct level level;
	for (layer_init(&layer, stack, walk); layer_next(&layer, &level);) {
		struct span *own = &level.own, *last = last_span(thinning);
		bool joins = last && bucket_of(thinning, last->time) == bucket_of(thinning, own->time);
		own->edge_low = stack ? (float)level.low : NAN;
		own->edge_high = stack ? (float)level.high : NAN;
		if (joins) {
			last->edge_low = fminf(last->edge_low, own->edge_low);
			last->edge_high = fmaxf(last->edge_high, own->edge_high);
		}
		if (joins && !level.is_between) {
			span_join(last, own);
		} else if (!level.is_between) {
			push(thinning, own);
		}
	}
	replace_samples(thinning, (struct series *)walk->series, walk->sample_end);
}

static void thin_stack(struct thinning *thinning, int number, struct walk *walks) {
	const struct store *store = thinning->store;
	size_t count = 0;
	for (size_t i = 0; i < store->count; i++) {
		if (store->series[i]->stack == number) {
			struct part part;
			settings_init(&part, store, i, thinning->change->record);
			walks[count++] = walk_old(thinning, i, &part);
		}
	}
	struct stack stack = {0};
	bool stacked =
		number != STACK_NONE && count > 0 &&
		stack_init(&stack, thinning->change->budget, walks, count, number & STACK_IN_PERCENT);
	for (size_t i = 0; i < count; i++) {
		thin_numbers(thinning, stacked ? &stack : NULL, &walks[i]);
	}
	stack_finish(&stack);
}

/* The states of one bucket, with the time of each kind added up. */
struct tally {
	struct span states[MAX_KINDS];
	unsigned kinds[MAX_KINDS];
	size_t count;
};

static void push_state(struct thinning *thinning, struct span state) {
	struct span *last = last_span(thinning);
	if (last && last->mean == state.mean && last->is_text == state.is_text &&
	    last->dated == state.dated && fabs(last->time + last->weight - state.time) < SAME_SECONDS) {
		last->weight += state.weight;
	} else {
		push(thinning, &state);
	}
}

static void flush_tally(struct thinning *thinning, struct tally *tally) {
	double time = tally->states[0].time;
	for (size_t i = 0; i < tally->count; i++) {
		tally->states[i].time = time;
		time += tally->states[i].weight;
		push_state(thinning, tally->states[i]);
	}
	tally->count = 0;
}

static void add_to_tally(struct tally *tally, const struct span *state, unsigned kind) {
	size_t i = 0;
	while (i < tally->count && tally->kinds[i] != kind) {
		i++;
	}
	if (i == tally->count) {
		tally->kinds[tally->count] = kind;
		tally->states[tally->count++] = *state;
	} else {
		tally->states[i].weight += state->weight;
	}
}

static void thin_states(struct thinning *thinning, size_t index) {
	struct series *series = thinning->store->series[index];
	struct part part;
	settings_init(&part, thinning->store, index, thinning->change->record);
	struct format format = settings_format(&part, NULL, thinning->change->wall);
	struct walk walk = walk_old(thinning, index, &part);
	struct tally tally = {0};
	struct span state;
	while (walk_next(&walk, &state)) {
		double bucket = bucket_of(thinning, state.time);
		/* A state that outlasts its bucket keeps its place, so that the others stay in theirs. */
		bool outlasts = bucket_of(thinning, state.time + state.weight - SAME_SECONDS) > bucket;
		if (tally.count && (outlasts || tally.count == MAX_KINDS ||
		                    bucket != bucket_of(thinning, tally.states[0].time))) {
			flush_tally(thinning, &tally);
		}
		const struct value *value = series_value(series, &state, &(struct value){0});
		add_to_tally(&tally, &state, thinning->store->kind->classify(&format, value));
	}
	flush_tally(thinning, &tally);
	replace_samples(thinning, series, walk.sample_end);
}

/* The edges that summaries keep are wrong once a series has joined or left a stack. */
static void follow_stacks(struct store *store, const struct record *record) {
	bool changed = false;
	for (size_t i = 0; i < store->count; i++) {
		struct series *series = store->series[i];
		struct part part;
		settings_init(&part, store, i, record);
		changed |= series->stack != STACK_UNKNOWN && series->stack != settings_stack(&part);
		series->stack = settings_stack(&part);
	}
	for (size_t i = 0; changed && i < store->count; i++) {
		for (size_t j = 0; j < store->series[i]->summary_count; j++) {
			struct span *summary = &store->series[i]->summaries[j];
			summary->edge_low = summary->edge_high = NAN;
		}
	}
}

/* The time before which samples are thinned, so that no series keeps more than `kept`. */
static double find_cut(const struct store *store, size_t kept, double wall) {
	double cut = -INFINITY;
	for (size_t i = 0; i < store->count; i++) {
		const struct samples *samples = &store->series[i]->samples;
		cut = samples->count > kept ? fmax(cut, samples_time(samples, samples->count - kept)) : cut;
	}
	return fmin(cut, wall) + 0.001;
}

static void thin_store(struct store *store, const struct node_change *change, size_t kept) {
	struct thinning thinning = {store, change};
	struct window *window = &thinning.window;
	window_init(window, store, change->record, change->wall);
	size_t buckets = CLAMP(ALL_BUCKETS / store->count, FEWEST_BUCKETS, MOST_BUCKETS);
	thinning.bucket_seconds = fmax((change->wall - window->start) / (double)buckets, 0.001);
	window->timed = true;
	window->shows_future = false;
	window->start = -LIMIT_EPOCH;
	window->present = find_cut(store, kept, change->wall);
	for (size_t i = 0; store->kind->classify && i < store->count; i++) {
		thin_states(&thinning, i);
	}
	struct walk *walks = budget_calloc(change->budget, store->count, sizeof *walks);
	for (int stack = STACK_NONE; walks && !store->kind->classify && stack < STACK_COUNT; stack++) {
		thin_stack(&thinning, stack, walks);
	}
	for (size_t i = 0; !walks && i < store->count; i++) {
		samples_keep_last(&store->series[i]->samples, kept);
	}
	budget_free(walks);
}

void thinning_apply(struct store *store, const struct node_change *change) {
	size_t limit = CLAMP(ALL_SAMPLES / MAX(store->count, 1), FEWEST_SAMPLES, MOST_SAMPLES);
	/* Data that is sent whole, and then added to as its window moves, is never thinned. */
	limit = CLAMP(store->given_count + store->given_count / 8, limit, LIMIT_HISTORY);
	bool is_full = false, has_summaries = false;
	for (size_t i = 0; i < store->count; i++) {
		const struct series *series = store->series[i];
		is_full |= samples_count_before(&series->samples, change->wall + 0.001) > limit;
		has_summaries |= series->summary_count > 0;
	}
	const struct record *update = change->update;
	bool may_restack = record_mentions(update, F_STACK) || record_mentions(update, F_OVERRIDE) ||
	                   record_mentions(update, F_MORE_DATASETS);
	if (is_full || (has_summaries && may_restack)) {
		follow_stacks(store, change->record);
	}
	if (is_full) {
		thin_store(store, change, limit / 2);
	}
}
