#include "base/service.h"

#include <stdbool.h>
#include <stddef.h>
#include <sys/socket.h>
#include <systemd/sd-daemon.h>

int service_take_socket(void) {
	int fd = SD_LISTEN_FDS_START;
	bool passed = sd_listen_fds(true) > 0 && sd_is_socket_unix(fd, SOCK_STREAM, true, NULL, 0) > 0;
	return passed ? fd : -1;
}

double service_take_watchdog_seconds(void) {
	uint64_t microseconds;
	return sd_watchdog_enabled(true, &microseconds) > 0 ? (double)microseconds * 1e-6 : 0;
}

void service_notify(const char *state) {
	sd_notify(false, state);
}
