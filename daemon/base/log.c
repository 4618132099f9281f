#include "base/log.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>

#include "base/clock.h"
#include "protocol/utf8.h"

#define BURST_LINES 50
#define LINES_PER_SECOND 0.5

static struct {
	enum log_level level;
	pthread_mutex_t lock;
	double allowance, counted_at;
	unsigned long left_out;
} logger = {.level = LEVEL_INFO, .lock = PTHREAD_MUTEX_INITIALIZER, .allowance = BURST_LINES};

void log_set_level(enum log_level level) {
	logger.level = level;
}

static bool spend_allowance(void) {
	double now = clock_now();
	logger.allowance =
		fmin(logger.allowance + (now - logger.counted_at) * LINES_PER_SECOND, BURST_LINES);
	logger.counted_at = now;
	if (logger.allowance < 1 && logger.level != LEVEL_DEBUG) {
		logger.left_out++;
		return false;
	}
	logger.allowance--;
	return true;
}

void log_write(enum log_level level, const char *format, ...) {
	if (level > logger.level) {
		return;
	}
	char line[1024];
	va_list arguments;
	va_start(arguments, format);
	vsnprintf(line, sizeof line, format, arguments);
	va_end(arguments);
	utf8_make_printable(line);

	pthread_mutex_lock(&logger.lock);
	if (spend_allowance()) {
		if (logger.left_out) {
			fprintf(stderr, "scanoutd: %lu messages were left out\n", logger.left_out);
			logger.left_out = 0;
		}
		fprintf(stderr, "scanoutd: %s%s\n", level == LEVEL_WARNING ? "warning: " : "", line);
	}
	pthread_mutex_unlock(&logger.lock);
}
