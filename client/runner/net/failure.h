#pragma once

#include <errno.h>

/* How the screen names a failure of the network, whichever protocol met it. */

#define FAILURE_UNKNOWN_HOST "unknown host"
#define FAILURE_CERTIFICATE "certificate not trusted"
#define FAILURE_CA "cannot read the ca file"
#define FAILURE_TLS "no secure connection"
#define FAILURE_LOGIN "login refused"
#define FAILURE_LOST "connection lost"

/* Why a connection could not be made. */
static inline const char *failure_of_errno(int error) {
	return error == ECONNREFUSED   ? "connection refused"
	       : error == ETIMEDOUT    ? "timed out"
	       : error == ENETUNREACH  ? "no network"
	       : error == EHOSTUNREACH ? "host unreachable"
	                               : "cannot connect";
}
