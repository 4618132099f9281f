#include "state/folder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#include <zlib.h>

#include "base/log.h"

#define CHECKSUM_DIGITS 16
#define UNFINISHED_NAME "unfinished"
#define STREAM_NAME "unfinished-scene"

bool folder_open(const char *path, int *folder, bool *read_only) {
	bool exists = mkdir(path, 0700) == 0 || errno == EEXIST;
	*read_only = (!exists || access(path, W_OK) < 0) && errno == EROFS;
	*folder = exists ? open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
	if (*folder < 0 && (exists || !*read_only)) {
		int cause = errno;
		log_error("cannot use the state folder %s: %s", path, strerror(cause));
		errno = cause;
		return false;
	}
	if (*folder >= 0 && flock(*folder, LOCK_EX | LOCK_NB) < 0 && errno == EWOULDBLOCK) {
		log_error("another scanoutd keeps its state in %s; give each a folder of its own", path);
		close(*folder);
		errno = EBUSY;
		return false;
	}
	return true;
}

bool folder_is_at(int folder, const char *path) {
	struct stat own, named;
	return fstat(folder, &own) == 0 && own.st_nlink > 0 && stat(path, &named) == 0 &&
	       own.st_dev == named.st_dev && own.st_ino == named.st_ino;
}

static void name_part(struct part *part, uint32_t crc, uint32_t adler, const char *extension) {
	snprintf(part->name, sizeof part->name, "%08x%08x.%s", crc, adler, extension);
}

static bool is_part(const char *name) {
	const char *extension = name + strspn(name, "0123456789abcdef");
	return extension == name + CHECKSUM_DIGITS &&
	       (!strcmp(extension, ".jsonl") || !strcmp(extension, ".png") ||
	        !strcmp(extension, ".image"));
}

static bool write_all(int fd, const char *bytes, size_t length) {
	for (ssize_t count; length; bytes += count, length -= count) {
		if ((count = write(fd, bytes, length)) < 0) {
			return false;
		}
	}
	return true;
}

static int create_file(int folder, const char *name) {
	return openat(folder, name, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0600);
}

/* Gives a file its lasting name, or with NULL deletes it. */
static bool close_file(int folder, int fd, const char *unfinished, const char *name) {
	bool put = name && fsync(fd) == 0 && renameat(folder, unfinished, folder, name) == 0;
	int cause = errno;
	close(fd);
	if (!put) {
		unlinkat(folder, unfinished, 0);
	}
	errno = cause;
	return put;
}

static bool put_file(int folder, const char *name, const void *bytes, size_t length) {
	int fd = create_file(folder, UNFINISHED_NAME);
	return fd >= 0 &&
	       close_file(folder, fd, UNFINISHED_NAME, write_all(fd, bytes, length) ? name : NULL);
}

bool folder_stream_add(int folder, struct part_stream *stream, const void *bytes, size_t length) {
	if (!stream->open) {
		*stream = (struct part_stream){.fd = create_file(folder, STREAM_NAME), .adler = 1};
		stream->open = stream->fd >= 0;
	}
	if (length) {
		stream->crc = crc32_z(stream->crc, bytes, length);
		stream->adler = adler32_z(stream->adler, bytes, length);
	}
	return stream->open && write_all(stream->fd, bytes, length);
}

bool folder_stream_end(int folder, struct part_stream *stream, struct part *part,
                       const char *extension) {
	if (!stream->open) {
		return false;
	}
	stream->open = false;
	if (part) {
		name_part(part, stream->crc, stream->adler, extension);
		part->new = faccessat(folder, part->name, F_OK, 0) < 0;
	}
	return close_file(folder, stream->fd, STREAM_NAME, part ? part->name : NULL);
}

bool folder_put_part(int folder, struct part *part, const char *extension, const void *bytes,
                     size_t length) {
	name_part(part, crc32_z(0, bytes, length), adler32_z(1, bytes, length), extension);
	struct stat status;
	if (fstatat(folder, part->name, &status, 0) == 0 && (size_t)status.st_size == length) {
		return true;
	}
	return part->new = put_file(folder, part->name, bytes, length);
}

/* The parts' names must be on the disk before a manifest that points at them is. */
bool folder_put_manifest(int folder, const struct buffer *manifest) {
	return fsync(folder) == 0 && put_file(folder, MANIFEST_NAME, manifest->data, manifest->length);
}

/* Visits the names of parts until `visit` fails. */
static bool each_part(int folder, bool (*visit)(int folder, const char *name, const void *data),
                      const void *data) {
	int fd = openat(folder, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	DIR *listing = fd < 0 ? NULL : fdopendir(fd);
	if (!listing) {
		if (fd >= 0) {
			close(fd);
		}
		return false;
	}
	bool all = true;
	for (const struct dirent *entry; all && (entry = readdir(listing));) {
		all = !is_part(entry->d_name) || visit(folder, entry->d_name, data);
	}
	closedir(listing);
	return all;
}

static bool delete_unless_named(int folder, const char *name, const void *data) {
	const struct buffer *manifest = data;
	if (!memmem(manifest->data, manifest->length, name, strlen(name))) {
		unlinkat(folder, name, 0);
	}
	return true;
}

void folder_tidy(int folder, const struct buffer *manifest) {
	each_part(folder, delete_unless_named, manifest);
}

static bool read_all(int fd, struct buffer *out) {
	struct stat status;
	if (fstat(fd, &status) < 0) {
		return false;
	}
	for (ssize_t count = 1, left = status.st_size; count > 0; out->length += count, left -= count) {
		char *room = buffer_reserve(out, left);
		errno = ENOMEM;
		if (!room || (count = read(fd, room, left)) < 0) {
			return false;
		}
	}
	return true;
}

bool folder_read(int folder, const char *name, struct buffer *out) {
	int fd = openat(folder, name, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	if (fd < 0) {
		return false;
	}
	bool whole = read_all(fd, out);
	int cause = errno;
	close(fd);
	errno = cause;
	return whole;
}

bool folder_read_part(int folder, const char *name, struct buffer *out) {
	errno = EINVAL;
	if (!is_part(name) || !folder_read(folder, name, out)) {
		return false;
	}
	struct part found;
	name_part(&found, crc32_z(0, (const Bytef *)out->data, out->length),
	          adler32_z(1, (const Bytef *)out->data, out->length), "");
	errno = EBADMSG;
	return strncmp(found.name, name, CHECKSUM_DIGITS) == 0;
}

static bool stop_at_first(int folder, const char *name, const void *data) {
	return false;
}

bool folder_has_parts(int folder) {
	return !each_part(folder, stop_at_first, NULL);
}

struct aside {
	const char *name;
	bool keeps_sound;
};

static bool is_sound(int folder, const char *name) {
	struct buffer bytes = {0};
	bool sound = !is_part(name) || folder_read_part(folder, name, &bytes);
	buffer_finish(&bytes);
	return sound;
}

static bool move_into(int folder, const char *name, const void *data) {
	const struct aside *aside = data;
	char path[96];
	snprintf(path, sizeof path, "%s/%s", aside->name, name);
	return (aside->keeps_sound && is_sound(folder, name) &&
	        linkat(folder, name, folder, path, 0) == 0) ||
	       renameat(folder, name, folder, path) == 0 || errno == ENOENT;
}

bool folder_set_aside(int folder, char name[48], bool keeps_sound) {
	size_t length =
		strftime(name, 48, "aside-%Y%m%d-%H%M%S", gmtime_r(&(time_t){time(NULL)}, &(struct tm){0}));
	for (int number = 2; mkdirat(folder, name, 0700) < 0; number++) {
		if (errno != EEXIST) {
			return false;
		}
		snprintf(name + length, 48 - length, "-%d", number);
	}
	struct aside aside = {name, keeps_sound};
	return move_into(folder, MANIFEST_NAME, &aside) && each_part(folder, move_into, &aside) &&
	       fsync(folder) == 0;
}
