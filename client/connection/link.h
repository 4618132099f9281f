#pragma once

#include <poll.h>
#include <sys/un.h>

#include "client/command/report.h"
#include "protocol/buffer.h"

/* How long to leave a daemon that went away before trying it again. */
#define LINK_RETRY_MILLISECONDS 200

/* How long the daemon may stay silent. */
#define LINK_TIMEOUT_SECONDS 300

/* The connection to the daemon. */
struct link {
	struct sockaddr_un addresses[2]; /* Tried in order. */
	int address_count;
	double wait_seconds;
	double timeout_seconds; /* The longest silence to wait through; 0 for no limit. */
	bool timed_out;         /* Until the link is closed, all reads and writes then fail. */
	int fd;                 /* -1 while not connected. It does not block. */
	struct buffer input;
	size_t start, scanned; /* Offsets into input. */
};

/* `path` may be NULL, for $SCANOUT_SOCKET or the default sockets. Reports its own failure. */
enum status link_init(struct link *link, const char *path, double wait_seconds);
void link_finish(struct link *link);

/* Connects unless it is connected, waiting as long as it was told to. Reports its own failure. */
enum status link_open(struct link *link);

/* One silent attempt, which does not wait. False, with errno set, if it failed. */
bool link_try(struct link *link);

void link_close(struct link *link);

enum link_change {
	LINK_UNCHANGED,
	LINK_LOST,
	LINK_BACK,
};

/*
 * For a client that outlives the daemon. Waits for `other`, for the deadline, or for input, which
 * it receives. It closes a link that was lost, and tries to connect one that is closed.
 */
enum link_change link_wait(struct link *link, struct pollfd *other, double deadline);

/* Takes in replies meanwhile, so that neither side waits for the other. False if it is lost. */
bool link_write(struct link *link, const char *data, size_t bytes);

/* The same, with a newline after it. */
bool link_write_line(struct link *link, const char *data, size_t bytes);

/* Passes a descriptor for the next command to take. It rides on a space, which JSON ignores. */
bool link_send_descriptor(struct link *link, int descriptor);

/* Waits for more input. False at its end, or after the timeout. */
bool link_receive(struct link *link);

/* The next whole line of what has been received, or NULL. It lasts until more is received. */
char *link_take_line(struct link *link);

/* Waits for the next line. NULL at the input's end. */
char *link_read_line(struct link *link);

/* Reports that the daemon went away or timed out with a command unanswered, and closes. */
enum status link_lost(struct link *link);

double link_clock_seconds(void);

/* The timeout for poll that ends at a time on that clock. -1 for INFINITY. */
int link_milliseconds_until(double deadline);
