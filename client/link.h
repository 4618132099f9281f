#pragma once

#include <sys/un.h>

#include "client/report.h"
#include "protocol/buffer.h"

/* How long to leave a daemon that went away before trying it again. */
#define LINK_RETRY_MILLISECONDS 200

/* The connection to the daemon. */
struct link {
	struct sockaddr_un addresses[2]; /* Tried in order. */
	int address_count;
	double wait_seconds;
	int fd; /* -1 while not connected. */
	struct buffer input;
	size_t start, scanned; /* Offsets into input. */
};

/* `path` may be NULL, for $SCANOUT_SOCKET or the default sockets. Reports its own failure. */
enum status link_init(struct link *link, const char *path, double wait_seconds);
void link_finish(struct link *link);

/* Connects unless it is connected, waiting as long as it was told to. Reports its own failure. */
enum status link_open(struct link *link);

/* One silent attempt. False, with errno set, if it failed. */
bool link_try(struct link *link);

void link_close(struct link *link);

/* Takes in replies meanwhile, so that neither side waits for the other. False if it went away. */
bool link_write(struct link *link, const char *data, size_t bytes);

/* The same, with a newline after it. */
bool link_write_line(struct link *link, const char *data, size_t bytes);

/* Waits for more input. False at its end. */
bool link_receive(struct link *link);

/* The next whole line of what has been received, or NULL. It lasts until more is received. */
char *link_take_line(struct link *link);

/* Waits for the next line. NULL at the input's end. */
char *link_read_line(struct link *link);

/* Reports that the daemon went away with a command unanswered, and closes. */
enum status link_lost(struct link *link);

double link_clock_seconds(void);
