#include "images/shared_frame.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/vfs.h>

#include "base/budget.h"

struct shared_frame {
	struct bitmap bitmap;
	struct budget *budget;
	size_t bytes;
};

static void release(struct bitmap *bitmap) {
	struct shared_frame *frame = CONTAINER_OF(bitmap, struct shared_frame, bitmap);
	munmap(bitmap->pixels, frame->bytes);
	budget_refund(frame->budget, frame->bytes);
}

/* Memory that can shrink, or that is made of huge pages, could raise SIGBUS when it is read. */
static bool check_memory(int fd, size_t bytes, struct error *error) {
	int seals = fcntl(fd, F_GET_SEALS);
	struct statfs system;
	struct stat status;
	if (seals < 0 || !(seals & F_SEAL_SHRINK) || fstatfs(fd, &system) < 0 ||
	    system.f_type != TMPFS_MAGIC) {
		return error_set(error, ERROR_BAD_VALUE, "pixels",
		                 "the descriptor must be a plain memfd with the seal F_SEAL_SHRINK");
	}
	return (fstat(fd, &status) == 0 && (uint64_t)status.st_size >= bytes) ||
	       error_set(error, ERROR_BAD_VALUE, "pixels",
	                 "the memfd is smaller than the %zu bytes of a frame", bytes);
}

struct bitmap *shared_frame_map(struct budget *budget, int fd, int width, int height,
                                struct error *error) {
	size_t stride_bytes = width * sizeof(uint32_t), bytes = stride_bytes * height;
	if (!check_memory(fd, bytes, error)) {
		return NULL;
	}
	struct shared_frame *frame = budget_alloc(budget, sizeof *frame);
	bool charged = frame && budget_charge(budget, bytes);
	void *pixels = charged ? mmap(NULL, bytes, PROT_READ, MAP_SHARED, fd, 0) : MAP_FAILED;
	if (pixels == MAP_FAILED) {
		budget_refund(budget, charged ? bytes : 0);
		budget_free(frame);
		error_no_memory(error);
		return NULL;
	}
	*frame = (struct shared_frame){
		{BITMAP_ARGB, width, height, stride_bytes, true, 1, pixels, .release = release},
		budget,
		bytes};
	return &frame->bitmap;
}
