/*
 * Times the rasterizer against its peers, and prints a Markdown table.
 * Usage: workloads [--rounds N] [WORD], where WORD picks the workloads whose names have it.
 */

#include "bench.h"
#include "raster/kernels.h"
#include "tests/bench/measure.h"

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
	LIBRARY_COUNT,
};

static const struct library *const libraries[] = {&scanout_library, &cairo_library,
                                                  &blend2d_library, &blend2d_avx2_library};

struct bench {
	struct surface surface, reference;
	void *states[LIBRARY_COUNT];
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

static bool takes_part(const struct bench *bench, int library, const struct batch *batch) {
	return bench->states[library] && libraries[library]->can_draw(batch->items);
}

/* Operations for each second of this thread's CPU time, which other programs disturb least. */
static double run(const struct bench *bench, int library, const struct batch *batch) {
	double start = thread_seconds();
	for (int i = 0; i < batch->workload->item_count; i++) {
		libraries[library]->draw(bench->states[library], &batch->items[i]);
	}
	return batch->workload->item_count / (thread_seconds() - start);
}

/* This also warms every cache and compiles Blend2D's pipelines. */
static void check_pictures(const struct bench *bench, const struct batch *batch) {
	for (int library = 0; library < LIBRARY_COUNT; library++) {
		if (!takes_part(bench, library, batch)) {
			continue;
		}
		surface_fill(&bench->surface, BACKGROUND);
		run(bench, library, batch);
		if (library == OURS) {
			surface_copy(&bench->reference, &bench->surface);
			continue;
		}
		double share = picture_difference(&bench->surface, &bench->reference);
		CHECK_THAT(share <=
		               (batch->workload->task == TASK_TEXT ? MAX_TEXT_DIFFERENCE : MAX_DIFFERENCE),
		           "%s: library %d differs by %.1f%%", batch->workload->name, library, 100 * share);
	}
}

/* Each round takes the libraries in a new order, so that none always inherits the same caches. */
static void measure(const struct bench *bench, const struct batch *batch,
                    double rates[LIBRARY_COUNT]) {
	double samples[LIBRARY_COUNT][MAX_ROUNDS] = {0};
	uint64_t seed = 1;
	int order[] = {OURS, CAIRO, BLEND2D, BLEND2D_AVX2};
	for (int round = 0; round < bench->rounds; round++) {
		for (int i = 0; i < LIBRARY_COUNT; i++) {
			int other = random_int(&seed, i, LIBRARY_COUNT - 1), library = order[other];
			order[other] = order[i];
			order[i] = library;
			samples[library][round] =
				takes_part(bench, library, batch) ? run(bench, library, batch) : 0;
		}
	}
	for (int library = 0; library < LIBRARY_COUNT; library++) {
		rates[library] = median(samples[library], bench->rounds);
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
                   const double rates[LIBRARY_COUNT]) {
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
		double start = thread_seconds();
		memset(bench->surface.pixels, round, FRAME_BYTES);
		samples[round] = 1 / (thread_seconds() - start);
	}
	return median(samples, bench->rounds);
}

static void run_workloads(struct bench *bench, const char *word) {
	puts("| Operations a second      |  scanout |  Blend2D |    Cairo | Blend2D |   Cairo | Target "
	     "|\n"
	     "|---|--:|--:|--:|--:|--:|---|");
	for (const struct workload *workload = workloads; workload < workloads + workload_count;
	     workload++) {
		if (strstr(workload->name, word)) {
			struct batch batch = make_batch(workload);
			double rates[LIBRARY_COUNT];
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
	struct bench bench = {allocate_surface(SCREEN_WIDTH, SCREEN_HEIGHT),
	                      allocate_surface(SCREEN_WIDTH, SCREEN_HEIGHT),
	                      .rounds = take_rounds(&argv, 45)};
	CHECK(kernels_select(getenv("SCANOUT_SIMD")));
	for (int i = 0; i < LIBRARY_COUNT; i++) {
		bench.states[i] = libraries[i]->create ? libraries[i]->create(&bench.surface) : NULL;
	}
	run_workloads(&bench, argv[1] ? argv[1] : "");
	for (int i = 0; i < LIBRARY_COUNT; i++) {
		if (bench.states[i]) {
			libraries[i]->destroy(bench.states[i]);
		}
	}
	free(bench.surface.pixels);
	free(bench.reference.pixels);
	return 0;
}
