#include "output/fault.h"

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

bool fault_set(struct fault *fault, enum fault_kind kind, const char *format, ...) {
	if (kind > fault->kind) {
		fault->kind = kind;
		va_list arguments;
		va_start(arguments, format);
		vsnprintf(fault->message, sizeof fault->message, format, arguments);
		va_end(arguments);
	}
	return false;
}

bool fault_from_errno(struct fault *fault, const char *action, const char *path) {
	return fault_set(fault, FAULT_UNUSABLE, "cannot %s %s: %s", action, path, strerror(errno));
}

static void explain_refusal(struct fault *fault, const char *path) {
	struct stat status;
	const struct group *group = NULL;
	if (stat(path, &status) == 0 && status.st_gid != 0 && status.st_mode & S_IWGRP) {
		group = getgrgid(status.st_gid);
	}
	if (group) {
		fault_set(fault, FAULT_FORBIDDEN,
		          "no permission to open %s: join the group %s and log in again, or run as root",
		          path, group->gr_name);
	} else {
		fault_set(fault, FAULT_FORBIDDEN,
		          "no permission to open %s: run as root, or give the device to a group of yours",
		          path);
	}
}

int fault_open_device(struct fault *fault, const char *path) {
	int fd = open(path, O_RDWR | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
	if (fd >= 0) {
		return fd;
	}
	if (errno == EACCES) {
		explain_refusal(fault, path);
	} else if (errno == EPERM) {
		fault_set(fault, FAULT_FORBIDDEN,
		          "a sandbox forbids %s: allow it with DeviceAllow= or the container's --device",
		          path);
	} else if (errno == ENOENT || errno == ENODEV || errno == ENXIO) {
		fault_set(fault, FAULT_ABSENT, "there is no %s", path);
	} else {
		fault_from_errno(fault, "open", path);
	}
	return -1;
}
