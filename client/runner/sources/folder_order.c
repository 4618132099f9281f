#include "client/runner/sources/folder_order.h"

#include <dirent.h>
#include <errno.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "client/runner/base/memory.h"

#define MAX_DEPTH 16

struct skipped_file {
	char *path;
	struct stat status;
};

struct search {
	struct folder_order *order;
	const char *current;
	char *best;
	struct stat parents[MAX_DEPTH]; /* To notice a link that leads back to one of them. */
};

static int compare_skipped(const void *a, const void *b) {
	return strcmp(((const struct skipped_file *)a)->path, ((const struct skipped_file *)b)->path);
}

static void free_skipped(void *file) {
	free(((struct skipped_file *)file)->path);
	free(file);
}

/* musl has no tdestroy. */
void folder_order_finish(struct folder_order *order) {
	while (order->skipped) {
		struct skipped_file *file = *(struct skipped_file **)order->skipped;
		tdelete(file, &order->skipped, compare_skipped);
		free_skipped(file);
	}
}

void folder_order_skip(struct folder_order *order, const char *path) {
	struct skipped_file *file = memory_allocate(sizeof *file);
	file->path = text_copy(path);
	struct skipped_file *kept =
		*(struct skipped_file **)memory_check(tsearch(file, &order->skipped, compare_skipped));
	if (kept != file) {
		free_skipped(file);
	}
	stat(path, &kept->status);
}

/* A file that was still being copied, or could not be read, has a new ctime once that is mended. */
static bool is_skipped(struct folder_order *order, char *path, const struct stat *status) {
	struct skipped_file **found =
		tfind(&(struct skipped_file){path}, &order->skipped, compare_skipped);
	return found && (*found)->status.st_size == status->st_size &&
	       (*found)->status.st_ctim.tv_sec == status->st_ctim.tv_sec &&
	       (*found)->status.st_ctim.tv_nsec == status->st_ctim.tv_nsec;
}

static uint64_t shuffled_rank(uint64_t seed, const char *path) {
	uint64_t rank = seed;
	for (; *path; path++) {
		rank = (rank ^ (unsigned char)*path) * 0x9e3779b97f4a7c15;
		rank ^= rank >> 29;
	}
	return rank;
}

static int compare_paths(const struct folder_order *order, const char *a, const char *b) {
	uint64_t first = order->seed ? shuffled_rank(order->seed, a) : 0;
	uint64_t second = order->seed ? shuffled_rank(order->seed, b) : 0;
	return first != second ? (first > second) - (first < second) : strverscmp(a, b);
}

static bool is_better(const struct search *search, const char *path) {
	return (!search->current || compare_paths(search->order, path, search->current) > 0) &&
	       (!search->best || compare_paths(search->order, path, search->best) < 0);
}

static bool enter(struct search *search, const struct stat *status, int depth) {
	for (int i = 0; i < depth; i++) {
		if (search->parents[i].st_dev == status->st_dev &&
		    search->parents[i].st_ino == status->st_ino) {
			return false;
		}
	}
	search->parents[depth] = *status;
	return true;
}

/* Names with a dot first are hidden, and a NAS keeps thumbnails in folders such as @eaDir. */
static bool search_folder(struct search *search, const char *folder, int depth) {
	struct stat status;
	DIR *stream =
		stat(folder, &status) == 0 && enter(search, &status, depth) ? opendir(folder) : NULL;
	if (!stream) {
		return false;
	}
	const char *slash = folder[strlen(folder) - 1] == '/' ? "" : "/";
	for (const struct dirent *item; (item = readdir(stream));) {
		char *path = text_format("%s%s%s", folder, slash, item->d_name);
		bool better = is_better(search, path);
		if (*item->d_name != '.' && (better || item->d_type != DT_REG) &&
		    stat(path, &status) == 0) {
			if (S_ISDIR(status.st_mode) && *item->d_name != '@' && depth + 1 < MAX_DEPTH) {
				search_folder(search, path, depth + 1);
			} else if (S_ISREG(status.st_mode) && better &&
			           !is_skipped(search->order, path, &status)) {
				text_replace(&search->best, path);
			}
		}
		free(path);
	}
	closedir(stream);
	return true;
}

char *folder_order_next(struct folder_order *order, const char *current) {
	struct search search = {order, current};
	if (search_folder(&search, order->folder, 0)) {
		errno = 0;
	}
	return search.best;
}
