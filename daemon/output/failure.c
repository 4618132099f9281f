#include "output/failure.h"

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

bool failure_set(struct failure *failure, enum failure_kind kind, const char *format, ...) {
	if (kind > failure->kind) {
		failure->kind = kind;
		va_list arguments;
		va_start(arguments, format);
		vsnprintf(failure->message, sizeof failure->message, format, arguments);
		va_end(arguments);
	}
	return false;
}

bool failure_from_errno(struct failure *failure, const char *action, const char *path) {
	return failure_set(failure, FAILURE_UNUSABLE, "cannot %s %s: %s", action, path,
	                   strerror(errno));
}

static void explain_refusal(struct failure *failure, const char *path) {
	struct stat status;
	const struct group *group = NULL;
	if (stat(path, &status) == 0 && status.st_gid != 0 && status.st_mode & S_IWGRP) {
		group = getgrgid(status.st_gid);
	}
	if (group) {
		failure_set(failure, FAILURE_FORBIDDEN,
		            "no permission to open %s: join the group %s and log in again, or run as root",
		            path, group->gr_name);
	} else {
		failure_set(failure, FAILURE_FORBIDDEN,
		            "no permission to open %s: run as root, or give the device to a group of yours",
		            path);
	}
}

int failure_open_device(struct failure *failure, const char *path) {
	int fd = open(path, O_RDWR | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
	if (fd >= 0) {
		return fd;
	}
	if (errno == EACCES) {
		explain_refusal(failure, path);
	} else if (errno == EPERM) {
		failure_set(failure, FAILURE_FORBIDDEN,
		            "a sandbox forbids %s: allow it with DeviceAllow= or the container's --device",
		            path);
	} else if (errno == ENOENT || errno == ENODEV || errno == ENXIO) {
		failure_set(failure, FAILURE_ABSENT, "there is no %s", path);
	} else {
		failure_from_errno(failure, "open", path);
	}
	return -1;
}
