#include <stdlib.h>

#include "base/log.h"
#include "base/service.h"
#include "without/without.h"

int service_take_socket(void) {
	if (getenv("LISTEN_FDS")) {
		struct error error;
		error_left_out(&error, NULL, "socket activation", "WITH_SYSTEMD");
		log_warning("%s", error.message);
	}
	return -1;
}

double service_take_watchdog_seconds(void) {
	return 0;
}

void service_notify(const char *state) {
}
