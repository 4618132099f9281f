#pragma once

/* What the daemon asks of systemd and tells it. Without a service manager these do nothing. */

/* The listening Unix socket that systemd passed, or -1. Only the first call can find it. */
int service_take_socket(void);

/* The time within which the watchdog must be fed, or 0 if there is none. Call it once. */
double service_take_watchdog_seconds(void);

/* `state` is as for sd_notify, as in "READY=1". */
void service_notify(const char *state);
