/*
 * Runs the whole daemon over a typical scene, again and again, and fails another of its allocations
 * each time. The linker sends our calls of malloc and its kin here; the libraries' are left alone.
 * It fails the first from each chain of callers, or with --all, every one. Some runs, or with
 * --all as many again, also fail every allocation after that one.
 */

#include <dirent.h>
#include <execinfo.h>
#include <fcntl.h>
#include <ftw.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/json_arena.h"
#include "base/log.h"
#include "daemon.h"
#include "protocol/buffer.h"
#include "protocol/socket_path.h"
#include "raster/kernels.h"
#include "tests/unit/check.h"

#define MAX_ALLOCATIONS 20000
#define CHAIN_DEPTH 6

static struct {
	atomic_bool counting;
	atomic_size_t count;
	size_t first_failure, last_failure;
	uintptr_t *chains; /* A hash of each allocation's callers, if not NULL. */
} faults;

static uintptr_t hash_callers(void) {
	void *callers[CHAIN_DEPTH + 2];
	uintptr_t hash = 0;
	for (int i = backtrace(callers, ARRAY_LENGTH(callers)); i-- > 0;) {
		hash = hash * 1000003 + (uintptr_t)callers[i];
	}
	return hash;
}

static _Thread_local bool is_client;

static bool must_fail(void) {
	if (!faults.counting || is_client) {
		return false;
	}
	size_t number = faults.count++;
	if (faults.chains) {
		CHECK(number < MAX_ALLOCATIONS);
		faults.chains[number] = hash_callers();
	}
	return number >= faults.first_failure && number <= faults.last_failure;
}

#define WRAP(name, parameters, arguments)                    \
	void *__real_##name parameters;                          \
	void *__wrap_##name parameters;                          \
	void *__wrap_##name parameters {                         \
		return must_fail() ? NULL : __real_##name arguments; \
	}

WRAP(malloc, (size_t bytes), (bytes))
WRAP(calloc, (size_t count, size_t bytes), (count, bytes))
WRAP(realloc, (void *block, size_t bytes), (block, bytes))
WRAP(reallocarray, (void *block, size_t count, size_t bytes), (block, count, bytes))

struct run {
	const struct buffer *script;
	struct buffer replies;
	atomic_bool over;
};

static int connect_unless_over(const struct run *run) {
	struct sockaddr_un address;
	socket_address(&address, "socket");
	int fd = socket(AF_UNIX, SOCK_STREAM, 0);
	while (connect(fd, (struct sockaddr *)&address, sizeof address) < 0 && !run->over) {
		usleep(200);
	}
	return fd;
}

static void *be_client(void *data) {
	struct run *run = data;
	is_client = true;
	int fd = connect_unless_over(run);
	send(fd, run->script->data, run->script->length, MSG_NOSIGNAL);
	shutdown(fd, SHUT_WR);
	char bytes[4096];
	for (ssize_t count; (count = read(fd, bytes, sizeof bytes)) > 0;) {
		buffer_append(&run->replies, bytes, count);
	}
	buffer_append(&run->replies, "", 1);
	close(fd);
	kill(getpid(), SIGTERM);
	return NULL;
}

static size_t count_entries(const char *path) {
	DIR *folder = opendir(path);
	size_t count = 0;
	while (readdir(folder)) {
		count++;
	}
	closedir(folder);
	return count;
}

static size_t count_text(const char *text, const char *part) {
	size_t count = 0;
	for (; (text = strstr(text, part)); text++) {
		count++;
	}
	return count;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
	return remove(path);
}

static void remove_tree(const char *path) {
	nftw(path, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

/* The daemon never writes into a file that it has saved, so links are as good as copies. */
static void lay_out_state(void) {
	remove_tree("state");
	CHECK(mkdir("state", 0700) == 0);
	DIR *saved = opendir("saved");
	int state = open("state", O_RDONLY);
	for (const struct dirent *entry; saved && (entry = readdir(saved));) {
		CHECK(*entry->d_name == '.' ||
		      linkat(dirfd(saved), entry->d_name, state, entry->d_name, 0) == 0);
	}
	close(state);
	if (saved) {
		closedir(saved);
	}
}

/* Returns the replies, for the caller to free. */
static char *run_daemon(const struct buffer *script, size_t first_failure, size_t last_failure) {
	static const struct options options = {
		.screens = {{OUTPUT_FILE, "screen", 160, 120, .rotation = 90}},
		.screen_count = 1,
		.socket = "socket",
		.state = "state",
		.screenshot = "last.png",
		.autosave_seconds = 900,
		.memory_bytes = 64 << 20,
	};
	lay_out_state();
	size_t descriptors = count_entries("/proc/self/fd");
	struct run run = {script};
	pthread_t client;
	CHECK(pthread_create(&client, NULL, be_client, &run) == 0);
	faults.count = 0;
	faults.first_failure = first_failure;
	faults.last_failure = last_failure;
	faults.counting = true;
	alarm(120);
	daemon_run(&options);
	faults.counting = false;
	run.over = true;
	pthread_join(client, NULL);
	CHECK_THAT(count_entries("/proc/self/fd") == descriptors, "at allocation %zu", first_failure);
	return run.replies.data;
}

/* A daemon that could start answers every line, and blames nothing but memory or what that lost. */
static void check_replies(const char *replies, size_t lines, size_t number) {
	size_t honest = count_text(replies, "\"code\":\"limit\"") +
	                count_text(replies, "\"code\":\"not_found\"") +
	                count_text(replies, "Cannot allocate memory");
	size_t answered = count_text(replies, "\n");
	bool turned_away = answered <= 1 && (!*replies || honest);
	CHECK_THAT(turned_away || answered == lines || strstr(replies, "\"dropped\""),
	           "at allocation %zu: %s", number, replies);
	CHECK_THAT(count_text(replies, "\"code\":") == honest, "at allocation %zu: %s", number,
	           replies);
}

static bool is_first_of_its_chain(const uintptr_t *chains, size_t number) {
	size_t first = 0;
	while (chains[first] != chains[number]) {
		first++;
	}
	return first == number;
}

static void fail_in_turn(const char *name, const struct buffer *script, bool all) {
	static uintptr_t chains[MAX_ALLOCATIONS];
	faults.chains = chains;
	char *replies = run_daemon(script, SIZE_MAX, 0);
	faults.chains = NULL;
	size_t count = faults.count, lines = count_text(replies, "\n"), tried = 0;
	CHECK_THAT(lines && count > 100 && !strstr(replies, "\"code\":"), "%s", replies);
	free(replies);
	CHECK(rename("state", name) == 0);

	for (size_t number = 0; number < count; number++) {
		bool first = is_first_of_its_chain(chains, number);
		if (all || first) {
			replies = run_daemon(script, number, number);
			check_replies(replies, lines, number);
			free(replies);
			tried++;
		}
		if (all || (first && tried % 8 == 0)) {
			free(run_daemon(script, number, SIZE_MAX));
		}
	}
	printf("%s: failed %zu of %zu allocations\n", name, tried, count);
}

static struct buffer read_script(const char *path) {
	struct buffer script = {0};
	FILE *file = fopen(path, "r");
	CHECK_THAT(file, "%s: run this from the top of the source", path);
	char bytes[4096];
	for (size_t count; (count = fread(bytes, 1, sizeof bytes, file));) {
		buffer_append(&script, bytes, count);
	}
	fclose(file);
	return script;
}

int main(int argc, char **argv) {
	bool all = argc > 1 && strcmp(argv[1], "--all") == 0;
	struct buffer scene = read_script("tests/unit/typical_scene.jsonl"), query = {0};
	buffer_append_text(&query, "{\"op\":\"sync\"}\n{\"op\":\"get\",\"id\":\"cpu\"}\n");
	/* In memory, since every save is synced. */
	char folder[] = "/dev/shm/scanout-test-XXXXXX";
	CHECK(mkdtemp(folder) && chdir(folder) == 0);
	signal(SIGTERM, SIG_IGN);
	kernels_select(NULL);
	json_arena_install();
	log_set_level(LEVEL_ERROR);

	fail_in_turn("drawing", &scene, all);
	CHECK(rename("drawing", "saved") == 0);
	fail_in_turn("restoring", &query, all);

	remove_tree(folder);
	buffer_finish(&scene);
	buffer_finish(&query);
	return 0;
}
