#include "client/runner/clock_driver.h"

#include <event2/buffer.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "client/runner/base/memory.h"
#include "protocol/number.h"
#include "protocol/quantity.h"

struct clock_driver {
	struct screen *screen;
	struct event *event;
	struct evbuffer *input;
};

static void move_clock(struct screen *screen, const char *line) {
	double seconds;
	if (number_parse(line, duration_units, &seconds, NULL) && seconds >= 0) {
		loop_advance(screen->loop, seconds);
	} else if (quantity_parse_time(line, &seconds)) {
		loop_stop_clock(screen->loop, seconds);
	} else {
		report(STATUS_USAGE, "--clock takes lines such as 5m or 2027-01-01T12:00, got \"%.40s\"",
		       line);
	}
	timetable_follow_clock(&screen->timetable);
}

static void handle_input(evutil_socket_t fd, short what, void *data) {
	struct clock_driver *driver = data;
	if (evbuffer_read(driver->input, fd, -1) <= 0) {
		event_del(driver->event);
	}
	for (char *line; (line = evbuffer_readln(driver->input, NULL, EVBUFFER_EOL_CRLF)); free(line)) {
		move_clock(driver->screen, line);
		puts(line);
		fflush(stdout);
	}
}

struct clock_driver *clock_driver_create(struct screen *screen) {
	struct clock_driver *driver = memory_allocate(sizeof *driver);
	*driver =
		(struct clock_driver){screen,
	                          memory_check(event_new(screen->loop->base, STDIN_FILENO,
	                                                 EV_READ | EV_PERSIST, handle_input, driver)),
	                          memory_check(evbuffer_new())};
	/* A file or /dev/null cannot be waited for, and then the clock only stands still. */
	struct stat input;
	if (isatty(STDIN_FILENO) || (fstat(STDIN_FILENO, &input) == 0 &&
	                             (S_ISFIFO(input.st_mode) || S_ISSOCK(input.st_mode)))) {
		event_add(driver->event, NULL);
	}
	return driver;
}

void clock_driver_destroy(struct clock_driver *driver) {
	if (driver) {
		event_free(driver->event);
		evbuffer_free(driver->input);
		free(driver);
	}
}
