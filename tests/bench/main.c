/*
 * Times the rasterizer against its peers, and prints a Markdown table.
 * Usage: raster [--rounds N] [WORD], where WORD picks the workloads whose names have it.
 */

#include <string.h>

#include "base/clock.h"
#include "bench.h"
#include "raster/kernels.h"
#include "tests/unit/check.h"

#define MAX_ROUNDS 999
#define FRAME_BYTES (SCREEN_WIDTH * SCREEN_HEIGHT * sizeof(uint32_t))
#define BACKGROUND 0xff000000
/* The most that two pictures may differ, as a share of all that was drawn. */
#define MAX_DIFFERENCE 0.05
/* Cairo starts each glyph on a whole pixel. */
#define MAX_TEXT_DIFFERENCE 0.3

enum {
	OURS,
	CAIRO,
	BLEND2D,
	BLEND2D_AVX2,
	PAINTER_COUNT,
};

static const struct painter *const painters[] = {&scanout_painter, &cairo_painter, &blend2d_painter,
                                                 &blend2d_avx2_painter};

struct bench {
	struct surface surface, reference;
	void *states[PAINTER_COUNT];
	int rounds;
	double log_ratio_sum;
	int ratio_count;
};

struct batch {
	const struct workload *workload;
	struct item *items;
	struct point *points;
};

static struct batch make_batch(const struct workload *workload) {
	struct batch batch = {workload, calloc(workload->item_count, sizeof *batch.items),
	                      calloc(workload->item_count, MAX_POINTS * sizeof *batch.points)};
	CHECK(batch.items && batch.points);
	uint64_t seed = 1;
	struct point *points = batch.points;
	for (struct item *item = batch.items; item < batch.items + workload->item_count; item++) {
		*item = (struct item){workload->task, workload->aliased,
		                      (uint32_t)random_next(&seed) | 0xff000000, .points = points};
		if (workload->arrange) {
			workload->arrange(item, points, &seed);
		}
		points += item->point_count;
	}
	return batch;
}

static bool takes_part(const struct bench *bench, int painter, const struct batch *batch) {
	return bench->states[painter] && painters[painter]->can_draw(batch->items);
}

/* Operations for each second of this thread's CPU time, which other programs disturb least. */
static double run(const struct bench *bench, int painter, const struct batch *batch) {
	double start = clock_read(CLOCK_THREAD_CPUTIME_ID);
	for (int i = 0; i < batch->workload->item_count; i++) {
		painters[painter]->draw(bench->states[painter], &batch->items[i]);
	}
	return batch->workload->item_count / (clock_read(CLOCK_THREAD_CPUTIME_ID) - start);
}

static double difference(const struct surface *a, const struct surface *b) {
	int64_t apart = 0, ink = 0;
	for (int i = 0; i < SCREEN_WIDTH * SCREEN_HEIGHT; i++) {
		for (int shift = 0; shift < 24; shift += 8) {
			int first = (uint8_t)(a->pixels[i] >> shift), second = (uint8_t)(b->pixels[i] >> shift);
			apart += abs(first - second);
			ink += MAX(first, second);
		}
	}
	return (double)apart / (double)ink;
}

/* This also warms every cache and compiles Blend2D's pipelines. */
static void check_pictures(const struct bench *bench, const struct batch *batch) {
	for (int painter = 0; painter < PAINTER_COUNT; painter++) {
		if (!takes_part(bench, painter, batch)) {
			continue;
		}
		surface_fill(&bench->surface, BACKGROUND);
		run(bench, painter, batch);
		if (painter == OURS) {
			surface_copy(&bench->reference, &bench->surface);
			continue;
		}
		double share = difference(&bench->surface, &bench->reference);
		CHECK_THAT(share <=
		               (batch->workload->task == TASK_TEXT ? MAX_TEXT_DIFFERENCE : MAX_DIFFERENCE),
		           "%s: painter %d differs by %.1f%%", batch->workload->name, painter, 100 * share);
	}
}

static int by_value(const void *a, const void *b) {
	return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *samples, int count) {
	qsort(samples, count, sizeof *samples, by_value);
	return samples[count / 2];
}

/* Each round takes the painters in a new order, so that none always inherits the same caches. */
static void measure(const struct bench *bench, const struct batch *batch,
                    double rates[PAINTER_COUNT]) {
	double samples[PAINTER_COUNT][MAX_ROUNDS] = {0};
	uint64_t seed = 1;
	int order[] = {OURS, CAIRO, BLEND2D, BLEND2D_AVX2};
	for (int round = 0; round < bench->rounds; round++) {
		for (int i = 0; i < PAINTER_COUNT; i++) {
			int other = random_int(&seed, i, PAINTER_COUNT - 1), painter = order[other];
			order[other] = order[i];
			order[i] = painter;
			samples[painter][round] =
				takes_part(bench, painter, batch) ? run(bench, painter, batch) : 0;
		}
	}
	for (int painter = 0; painter < PAINTER_COUNT; painter++) {
		rates[painter] = median(samples[painter], bench->rounds);
	}
}

static void print_rate(double rate) {
	if (rate > 0) {
		printf(rate < 1e5 ? " %8.0f |" : " %7.0fk |", rate < 1e5 ? rate : rate / 1000);
	} else {
		printf(" %8s |", "");
	}
}

static void print_ratio(double ours, double peer) {
	if (peer > 0) {
		printf(" %6.2fx |", ours / peer);
	} else {
		printf(" %7s |", "");
	}
}

static void report(struct bench *bench, const struct workload *workload,
                   const double rates[PAINTER_COUNT]) {
	double blend2d = MAX(rates[BLEND2D], rates[BLEND2D_AVX2]);
	printf("| %-24s |", workload->name);
	print_rate(rates[OURS]);
	print_rate(blend2d);
	print_rate(rates[CAIRO]);
	print_ratio(rates[OURS], blend2d);
	print_ratio(rates[OURS], rates[CAIRO]);
	double target = MAX(workload->blend2d_target, workload->cairo_target);
	double peer = workload->blend2d_target > 0 ? blend2d : rates[CAIRO];
	if (target > 0) {
		printf(" %gx %s%s", target, workload->blend2d_target > 0 ? "Blend2D" : "Cairo",
		       rates[OURS] < target * peer ? ", missed" : "");
		bench->log_ratio_sum += log(rates[OURS] / MAX(blend2d, rates[CAIRO]));
		bench->ratio_count++;
	}
	puts(" |");
	fflush(stdout);
}

static double memset_rate(const struct bench *bench) {
	double samples[MAX_ROUNDS];
	for (int round = 0; round < bench->rounds; round++) {
		double start = clock_read(CLOCK_THREAD_CPUTIME_ID);
		memset(bench->surface.pixels, round, FRAME_BYTES);
		samples[round] = 1 / (clock_read(CLOCK_THREAD_CPUTIME_ID) - start);
	}
	return median(samples, bench->rounds);
}

static struct surface allocate_screen(void) {
	struct surface surface = {
		aligned_alloc(64, FRAME_BYTES), SCREEN_WIDTH, {0, 0, SCREEN_WIDTH, SCREEN_HEIGHT}};
	CHECK(surface.pixels);
	return surface;
}

static void run_workloads(struct bench *bench, const char *word) {
	puts("| Operations a second      |  scanout |  Blend2D |    Cairo | Blend2D |   Cairo | Target "
	     "|\n"
	     "|---|--:|--:|--:|--:|--:|---|");
	for (const struct workload *workload = workloads; workload < workloads + workload_count;
	     workload++) {
		if (strstr(workload->name, word)) {
			struct batch batch = make_batch(workload);
			double rates[PAINTER_COUNT];
			check_pictures(bench, &batch);
			measure(bench, &batch, rates);
			report(bench, workload, rates);
			free(batch.items);
			free(batch.points);
		}
	}
	printf("\nKernels: %s. memset clears %.0f frames a second.\n", kernels_name(),
	       memset_rate(bench));
	if (bench->ratio_count) {
		printf("Geometric mean against the faster peer, over the %d with a target: %.2fx\n",
		       bench->ratio_count, exp(bench->log_ratio_sum / bench->ratio_count));
	}
}

int main(int argc, char **argv) {
	struct bench bench = {allocate_screen(), allocate_screen(), .rounds = 45};
	if (argc > 2 && strcmp(argv[1], "--rounds") == 0) {
		bench.rounds = (int)strtol(argv[2], NULL, 10);
		argv += 2;
	}
	CHECK_THAT(bench.rounds > 0 && bench.rounds <= MAX_ROUNDS, "rounds go from 1 to %d",
	           MAX_ROUNDS);
	CHECK(kernels_select(getenv("SCANOUT_SIMD")));
	for (int i = 0; i < PAINTER_COUNT; i++) {
		bench.states[i] = painters[i]->create ? painters[i]->create(&bench.surface) : NULL;
	}
	run_workloads(&bench, argv[1] ? argv[1] : "");
	for (int i = 0; i < PAINTER_COUNT; i++) {
		if (bench.states[i]) {
			painters[i]->destroy(bench.states[i]);
		}
	}
	free(bench.surface.pixels);
	free(bench.reference.pixels);
	return 0;
}
