/*
 * Measures the real programs through the socket, and prints a Markdown table.
 * Usage: end-to-end BUILD_FOLDER
 */

#include <cairo/cairo.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "peer.h"
#include "tests/unit/check.h"

#define WIDTH 1920
#define HEIGHT 1080
#define FRAME_BYTES ((size_t)WIDTH * HEIGHT * 4)
#define ROUNDS 45
#define SMALL_CIRCLES 20000
#define FEATHERED_CIRCLES 2000
#define UPDATES 20
#define IDLE_SECONDS 5
#define SYNC "{\"op\":\"sync\"}\n"

struct circle {
	double x, y, r;
	unsigned color;
};

/* The seconds that ours took in each round, and that what it is held against took. */
struct race {
	double ours[ROUNDS], theirs[ROUNDS];
};

static int compare_doubles(const void *a, const void *b) {
	return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *values) {
	qsort(values, ROUNDS, sizeof *values, compare_doubles);
	return values[ROUNDS / 2];
}

static const char *verdict(bool met) {
	return met ? "" : ", **missed**";
}

static struct circle random_circle(uint64_t *seed, double low, double high) {
	struct circle circle = {.r = random_real(seed, low, high)};
	circle.x = random_real(seed, high, WIDTH - high);
	circle.y = random_real(seed, high, HEIGHT - high);
	circle.color = random_next(seed) & 0xffffff;
	return circle;
}

static void put_circle(FILE *out, struct circle circle, const char *end) {
	fprintf(out, "{\"op\":\"circle\",\"x\":%.2f,\"y\":%.2f,\"r\":%.2f,\"color\":\"#%06x\"%s",
	        circle.x, circle.y, circle.r, circle.color, end);
}

static double time_request(struct peer *peer, const char *lines) {
	double start = clock_now();
	peer_ask(peer, lines);
	return clock_now() - start;
}

static double time_cairo(cairo_t *cairo, const struct circle *circles) {
	double start = clock_now();
	for (const struct circle *circle = circles; circle < circles + SMALL_CIRCLES; circle++) {
		cairo_set_source_rgb(cairo, (circle->color >> 16) / 255.0,
		                     (circle->color >> 8 & 0xff) / 255.0, (circle->color & 0xff) / 255.0);
		cairo_arc(cairo, circle->x, circle->y, circle->r, 0, 2 * M_PI);
		cairo_fill(cairo);
	}
	return clock_now() - start;
}

static void race_small_circles(const char *build) {
	struct circle *circles = calloc(SMALL_CIRCLES, sizeof *circles);
	char *lines;
	FILE *out = open_memstream(&lines, &(size_t){0});
	CHECK(circles && out);
	uint64_t seed = 1;
	for (int i = 0; i < SMALL_CIRCLES; i++) {
		put_circle(out, circles[i] = random_circle(&seed, 10, 20), "}\n");
	}
	fputs(SYNC, out);
	fclose(out);

	cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, WIDTH, HEIGHT);
	cairo_t *cairo = cairo_create(surface);
	struct peer peer = peer_start(build, "1920x1080", false, false);
	struct race race;
	for (int i = 0; i < ROUNDS; i++) {
		race.ours[i] = time_request(&peer, lines);
		race.theirs[i] = time_cairo(cairo, circles);
	}
	double ours = median(race.ours), theirs = median(race.theirs);
	printf("| Small circles through the socket, a line each | %.0fk a second | Cairo in process: "
	       "%.0fk | %.1f× | 8× or more%s |\n",
	       SMALL_CIRCLES / ours / 1e3, SMALL_CIRCLES / theirs / 1e3, theirs / ours,
	       verdict(theirs / ours >= 8));
	peer_stop(&peer);
	cairo_destroy(cairo);
	cairo_surface_destroy(surface);
	free(lines);
	free(circles);
}

static double time_memcpy(char *frames) {
	double start = clock_now();
	memcpy(frames, frames + FRAME_BYTES, FRAME_BYTES);
	__asm__ volatile("" : : "r"(frames) : "memory");
	return clock_now() - start;
}

static void race_feathered_batch(const char *build) {
	char *line, *frames = malloc(2 * FRAME_BYTES);
	FILE *out = open_memstream(&line, &(size_t){0});
	CHECK(frames && out);
	memset(frames, 1, 2 * FRAME_BYTES);
	uint64_t seed = 2;
	fputs("[", out);
	for (int i = 0; i < FEATHERED_CIRCLES; i++) {
		put_circle(out, random_circle(&seed, 20, 20), ",\"feather\":8},");
	}
	fputs("{\"op\":\"sync\"}]\n", out);
	fclose(out);

	struct peer peer = peer_start(build, "1920x1080", true, false);
	struct race race;
	for (int i = 0; i < ROUNDS; i++) {
		race.ours[i] = time_request(&peer, line);
		race.theirs[i] = time_memcpy(frames);
	}
	double ours = median(race.ours), theirs = median(race.theirs);
	printf("| A batch of 2,000 feathered circles, drawn and presented | %.2f ms | A frame's "
	       "memcpy: %.2f ms | %.1f× | Under 12×%s |\n",
	       ours * 1e3, theirs * 1e3, ours / theirs, verdict(ours / theirs < 12));
	peer_stop(&peer);
	free(line);
	free(frames);
}

static void show_dashboard(struct peer *peer) {
	peer_ask(
		peer,
		"[{\"op\":\"gauge\",\"id\":\"cpu\",\"value\":54,\"unit\":\"%\"},"
		"{\"op\":\"gauge\",\"id\":\"memory\",\"value\":78,\"unit\":\"%\",\"warn\":70},"
		"{\"op\":\"gauge\",\"id\":\"fan\",\"value\":1200,\"max\":3000},"
		"{\"op\":\"stat\",\"id\":\"outside\",\"value\":3.5,\"unit\":\"°C\"},"
		"{\"op\":\"stat\",\"id\":\"uptime\",\"value\":41,\"unit\":\"days\"},"
		"{\"op\":\"stat\",\"id\":\"backup\",\"value\":\"Done\"},"
		"{\"op\":\"bar\",\"id\":\"disk\",\"value\":\"93%\",\"crit\":90},"
		"{\"op\":\"bar\",\"id\":\"swap\",\"value\":\"12%\"},"
		"{\"op\":\"chart\",\"id\":\"load\",\"values\":\"1 3 2 5 4 6 3 7 5 8\"},"
		"{\"op\":\"chart\",\"id\":\"net\",\"series\":\"in,out\",\"values\":[[61,17],[40,22],[75,9]]"
		"},"
		"{\"op\":\"table\",\"id\":\"top\",\"columns\":\"Name,MiB\",\"rows\":\"postgres,812\\nnginx,"
		"36\"},"
		"{\"op\":\"log\",\"id\":\"journal\",\"values\":[\"backup: started\",\"backup: finished\"]},"
		"{\"op\":\"sync\"}]\n");
}

/* Each run comes after the same pause, in which the daemon draws the value before. */
static double time_runs(char *const argv[]) {
	double seconds = 0;
	for (int i = 0; i < 4; i++) {
		usleep(2000);
		double start = clock_now();
		run_program(argv);
		seconds += clock_now() - start;
	}
	return seconds / 4;
}

static void race_cli(const char *build) {
	char program[4096];
	snprintf(program, sizeof program, "%s/scanout", build);
	struct peer peer = peer_start(build, "1920x1080", false, false);
	show_dashboard(&peer);
	struct race race;
	for (int i = 0; i < ROUNDS; i++) {
		race.ours[i] = time_runs((char *[]){program, "set", "cpu", i % 2 ? "42" : "43", NULL});
		race.theirs[i] = time_runs((char *[]){"/bin/true", NULL});
	}
	double ours = median(race.ours), theirs = median(race.theirs);
	printf("| `scanout set cpu 42`, from start to exit | %.2f ms | /bin/true: %.2f ms | %.2f× | "
	       "1.6× or less%s |\n",
	       ours * 1e3, theirs * 1e3, ours / theirs, verdict(ours / theirs <= 1.6));
	peer_stop(&peer);
}

/* The daemon's processor time for each of two lines, sent in turn. */
static double cost_of(struct peer *peer, const char *one, const char *other) {
	double start = peer_cpu_seconds(peer);
	for (int i = 0; i < UPDATES; i++) {
		peer_ask(peer, i % 2 ? one : other);
	}
	return (peer_cpu_seconds(peer) - start) / UPDATES;
}

static void race_update(const char *build) {
	struct peer peer = peer_start(build, "1920x1080", true, false);
	show_dashboard(&peer);
	struct race race;
	for (int i = 0; i < ROUNDS; i++) {
		race.ours[i] = cost_of(&peer, "{\"op\":\"set\",\"id\":\"cpu\",\"value\":42}\n" SYNC,
		                       "{\"op\":\"set\",\"id\":\"cpu\",\"value\":67}\n" SYNC);
		race.theirs[i] = cost_of(&peer, "{\"op\":\"fill\",\"color\":\"#111\"}\n" SYNC,
		                         "{\"op\":\"fill\",\"color\":\"#222\"}\n" SYNC);
	}
	double ours = median(race.ours), theirs = median(race.theirs);
	printf(
		"| Updating one of 12 tiles | %.3f ms | A full repaint: %.2f ms | %.3f× | Under 0.1×%s |\n",
		ours * 1e3, theirs * 1e3, ours / theirs, verdict(ours / theirs < 0.1));
	peer_stop(&peer);
}

static void weigh_dashboard(const char *build, const char *size, bool mono, int most_mib) {
	struct peer peer = peer_start(build, size, false, mono);
	show_dashboard(&peer);
	for (int i = 0; i < 1000; i++) {
		char line[96];
		snprintf(line, sizeof line, "{\"op\":\"set\",\"id\":\"%s\",\"value\":%d}\n" SYNC,
		         i % 2 ? "cpu" : "load", i % 101);
		peer_ask(&peer, line);
	}
	double pss = peer_figure(&peer, "smaps_rollup", "Pss:") / 1024.0,
		   rss = peer_figure(&peer, "smaps_rollup", "Rss:") / 1024.0;
	printf("| 12 tiles at %s, after 1,000 updates | %.1f MiB PSS, %.1f MiB RSS | | | %d MiB PSS or "
	       "less%s |\n",
	       size, pss, rss, most_mib, verdict(pss <= most_mib));
	peer_stop(&peer);
}

static void watch_idle(const char *build) {
	struct peer peer = peer_start(build, "1920x1080", false, false);
	show_dashboard(&peer);
	sleep(1);
	long before = peer_figure(&peer, "status", "voluntary_ctxt_switches:");
	sleep(IDLE_SECONDS);
	long wakes = peer_figure(&peer, "status", "voluntary_ctxt_switches:") - before;
	printf("| 12 tiles, idle for %d s | %ld wake-ups | | | None%s |\n", IDLE_SECONDS, wakes,
	       verdict(!wakes));
	peer_stop(&peer);
}

int main(int argc, char **argv) {
	CHECK(argc == 2);
	setlinebuf(stdout);
	puts("| End to end | scanout | Against | Ratio | Target |\n|---|--:|--:|--:|---|");
	race_small_circles(argv[1]);
	race_feathered_batch(argv[1]);
	race_cli(argv[1]);
	race_update(argv[1]);
	weigh_dashboard(argv[1], "1920x1080", false, 11);
	weigh_dashboard(argv[1], "128x64", true, 8);
	watch_idle(argv[1]);
	return 0;
}
