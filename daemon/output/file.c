#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/log.h"
#include "output/mapping.h"
#include "output/output.h"

struct file_output {
	struct output base;
	int fd;
	struct mapping mapping;
};

static struct file_output *file_of(struct output *output) {
	return CONTAINER_OF(output, struct file_output, base);
}

static void file_destroy(struct output *output) {
	struct file_output *file = file_of(output);
	mapping_close(&file->mapping);
	if (file->fd >= 0) {
		close(file->fd);
	}
	free(file);
}

static enum output_status file_present(struct output *output, const struct region *damage) {
	struct file_output *file = file_of(output);
	struct stat status;
	if (file->mapping.lost || fstat(file->fd, &status) < 0 ||
	    (size_t)status.st_size < file->mapping.bytes) {
		log_warning("%s was cut short, or its disk failed", output->name);
		return OUTPUT_FAILED;
	}
	return OUTPUT_DONE;
}

static const struct output_interface file_interface = {
	.name = "file",
	.shares_memory = true,
	.destroy = file_destroy,
	.present = file_present,
};

/* What the file holds already stays, so padding is never touched. */
static bool map_file(struct file_output *file, const char *path, struct failure *failure) {
	const struct framebuffer *layout = &file->base.framebuffer;
	struct stat status;
	if (stat(path, &status) == 0 && !S_ISREG(status.st_mode)) {
		return failure_set(failure, FAILURE_UNUSABLE,
		                   "%s is not a plain file; for a device, use --output fbdev:DEVICE", path);
	}
	if ((file->fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666)) < 0) {
		return failure_from_errno(failure, "open", path);
	}
	if (flock(file->fd, LOCK_EX | LOCK_NB) < 0 && errno == EWOULDBLOCK) {
		return failure_set(failure, FAILURE_BUSY, "%s is locked, probably by another scanoutd",
		                   path);
	}
	uint64_t bytes = (uint64_t)layout->stride_bytes * layout->height;
	if ((errno = bytes > SIZE_MAX ? EFBIG : posix_fallocate(file->fd, 0, (off_t)bytes))) {
		return failure_from_errno(failure, "make room in", path);
	}
	return mapping_open(&file->mapping, file->fd, 0, bytes) ||
	       failure_from_errno(failure, "map", path);
}

struct output *file_open(struct output_request *request) {
	const char *path = request->options->device;
	struct framebuffer layout = output_requested_layout(request);
	if (!output_check_layout(request, &layout, path)) {
		return NULL;
	}
	struct file_output *file = malloc(sizeof *file);
	if (!file) {
		failure_from_errno(&request->failure, "open", path);
		return NULL;
	}
	*file = (struct file_output){
		{&file_interface, layout, .refresh_hz = output_requested_hz(request)}, -1};
	snprintf(file->base.name, sizeof file->base.name, "%s", path);
	if (!map_file(file, path, &request->failure)) {
		file_destroy(&file->base);
		return NULL;
	}
	file->base.framebuffer.pixels = file->mapping.start;
	return &file->base;
}
