#include "client/connection/link.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <math.h>
#include <poll.h>
#include <stdalign.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

#include "protocol/socket_path.h"

#define READ_BYTES (64 << 10)
#define SHORT_LINE_BYTES 1024
#define WAIT_STEP_MILLISECONDS 20

enum status link_init(struct link *link, const char *path, double wait_seconds) {
	*link = (struct link){
		.fd = -1, .wait_seconds = wait_seconds, .timeout_seconds = LINK_TIMEOUT_SECONDS};
	path = path ? path : getenv(SOCKET_VARIABLE);
	if (!path || !*path) {
		link->address_count += socket_address_of_user(link->addresses);
		path = SYSTEM_SOCKET_PATH;
	}
	if (!socket_address(&link->addresses[link->address_count++], path)) {
		return report(STATUS_USAGE, "a socket's path may have %zu bytes at most: %s",
		              sizeof link->addresses->sun_path - 1, path);
	}
	return STATUS_DONE;
}

void link_close(struct link *link) {
	if (link->fd >= 0) {
		close(link->fd);
	}
	link->fd = -1;
	link->timed_out = false;
	link->start = link->scanned = 0;
	buffer_truncate(&link->input, 0);
}

void link_finish(struct link *link) {
	link_close(link);
	buffer_finish(&link->input);
}

static bool means_absent(int error) {
	return error == ENOENT || error == ECONNREFUSED;
}

/* A script may have closed its standard input or output, whose place the socket must not take. */
static int open_socket(void) {
	int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
	if (fd < 0 || fd > STDERR_FILENO) {
		return fd;
	}
	int moved = fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
	close(fd);
	return moved;
}

/* Returns 0, or the most telling error, and then sets `culprit` to the socket that gave it. */
static int connect_first(struct link *link, const char **culprit) {
	int error = ENOENT;
	for (int i = 0; i < link->address_count; i++) {
		const struct sockaddr_un *address = &link->addresses[i];
		link->fd = open_socket();
		if (link->fd >= 0 &&
		    connect(link->fd, (const struct sockaddr *)address, sizeof *address) == 0) {
			return 0;
		}
		if (!means_absent(errno)) {
			error = errno;
			*culprit = address->sun_path;
		}
		link_close(link);
	}
	return error;
}

bool link_try(struct link *link) {
	const char *culprit;
	return link->fd >= 0 || !(errno = connect_first(link, &culprit));
}

static enum status report_timeout(const struct link *link) {
	return report(STATUS_NO_DAEMON,
	              "the daemon has not answered in %g s: it is stopped, or cannot start; see "
	              "systemctl status scanout, or give a longer --timeout",
	              link->timeout_seconds);
}

static enum status report_failure(const struct link *link, int error, const char *culprit) {
	if (error == EAGAIN) {
		return report_timeout(link);
	}
	if (error == EACCES) {
		return report(STATUS_REFUSED,
		              "you may not open %s: join the scanout group (sudo usermod -aG scanout "
		              "\"$USER\"), and log in again",
		              culprit);
	}
	if (!means_absent(error)) {
		return report(STATUS_NO_DAEMON, "cannot connect to %s: %s", culprit, strerror(error));
	}
	bool two = link->address_count == 2;
	return report(STATUS_NO_DAEMON, "no daemon at %s%s%s: start scanoutd%s",
	              link->addresses[0].sun_path, two ? " or " : "",
	              two ? link->addresses[1].sun_path : "",
	              link->wait_seconds > 0 ? "" : ", or use --wait if it is starting");
}

double link_clock_seconds(void) {
	struct timespec now;
	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec + now.tv_nsec / 1e9;
}

int link_milliseconds_until(double deadline) {
	return isinf(deadline)
	           ? -1
	           : (int)CLAMP((deadline - link_clock_seconds()) * 1e3 + 0.999, 0, INT_MAX);
}

static double timeout_or_infinity(const struct link *link) {
	return link->timeout_seconds > 0 ? link->timeout_seconds : INFINITY;
}

/* Waits for any of the events, and returns those that came. 0 after the timeout. */
static int await_socket(struct link *link, short events) {
	double deadline = link_clock_seconds() + timeout_or_infinity(link);
	struct pollfd ready = {link->fd, events};
	while (link->fd >= 0 && !link->timed_out &&
	       poll(&ready, 1, link_milliseconds_until(deadline)) <= 0) {
		link->timed_out = link_clock_seconds() >= deadline;
	}
	return ready.revents;
}

enum status link_open(struct link *link) {
	double start = link_clock_seconds();
	const char *culprit = NULL;
	for (int error; link->fd < 0 && (error = connect_first(link, &culprit));) {
		/* EAGAIN means that the socket is there, and its queue of connections is full. */
		double patience = error == EAGAIN ? timeout_or_infinity(link) : link->wait_seconds;
		if (link_clock_seconds() >= start + patience) {
			return report_failure(link, error, culprit);
		}
		poll(NULL, 0, WAIT_STEP_MILLISECONDS);
	}
	return STATUS_DONE;
}

bool link_receive(struct link *link) {
	buffer_consume(&link->input, link->start);
	link->scanned -= link->start;
	link->start = 0;
	char *room = buffer_reserve(&link->input, READ_BYTES);
	if (!room) {
		report_no_memory();
		return false;
	}
	ssize_t count = await_socket(link, POLLIN) ? read(link->fd, room, READ_BYTES) : -1;
	link->input.length += MAX(count, 0);
	return count > 0;
}

enum link_change link_wait(struct link *link, struct pollfd *other, double deadline) {
	bool is_away = link->fd < 0;
	struct pollfd ready[] = {*other, {link->fd, POLLIN}};
	double retry = is_away ? link_clock_seconds() + LINK_RETRY_MILLISECONDS / 1e3 : INFINITY;
	poll(ready, ARRAY_LENGTH(ready), link_milliseconds_until(MIN(deadline, retry)));
	*other = ready[0];
	if (is_away) {
		return link_try(link) ? LINK_BACK : LINK_UNCHANGED;
	}
	if (ready[1].revents && !link_receive(link)) {
		link_close(link);
		return LINK_LOST;
	}
	return LINK_UNCHANGED;
}

bool link_write(struct link *link, const char *data, size_t bytes) {
	while (bytes) {
		ssize_t count = send(link->fd, data, bytes, MSG_NOSIGNAL);
		if (count >= 0) {
			data += count;
			bytes -= count;
			continue;
		}
		if (errno != EAGAIN) {
			return false;
		}
		int events = await_socket(link, POLLIN | POLLOUT);
		if (!events || (events & POLLIN && !link_receive(link))) {
			return false;
		}
	}
	return true;
}

bool link_write_line(struct link *link, const char *data, size_t bytes) {
	/* In one piece, so that the daemon wakes once. */
	char line[SHORT_LINE_BYTES];
	if (bytes < sizeof line) {
		memcpy(line, data, bytes);
		line[bytes] = '\n';
		return link_write(link, line, bytes + 1);
	}
	return link_write(link, data, bytes) && link_write(link, "\n", 1);
}

bool link_send_descriptor(struct link *link, int descriptor) {
	alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof descriptor)] = {0};
	struct msghdr message = {.msg_iov = &(struct iovec){(char[]){' '}, 1},
	                         .msg_iovlen = 1,
	                         .msg_control = control,
	                         .msg_controllen = sizeof control};
	struct cmsghdr *header = CMSG_FIRSTHDR(&message);
	*header = (struct cmsghdr){
		.cmsg_len = CMSG_LEN(sizeof descriptor), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
	memcpy(CMSG_DATA(header), &descriptor, sizeof descriptor);
	return await_socket(link, POLLOUT) && sendmsg(link->fd, &message, MSG_NOSIGNAL) == 1;
}

char *link_take_line(struct link *link) {
	size_t left = link->input.length - link->scanned;
	char *end = left ? memchr(link->input.data + link->scanned, '\n', left) : NULL;
	if (!end) {
		link->scanned = link->input.length;
		return NULL;
	}
	char *line = link->input.data + link->start;
	*end = '\0';
	link->start = link->scanned = end + 1 - link->input.data;
	return line;
}

char *link_read_line(struct link *link) {
	char *line;
	while (!(line = link_take_line(link)) && link_receive(link)) {
	}
	return line;
}

enum status link_lost(struct link *link) {
	enum status status =
		link->timed_out
			? report_timeout(link)
			: report(STATUS_NO_DAEMON, "the daemon closed the connection before it answered");
	link_close(link);
	return status;
}
