#pragma once

#include "protocol/error.h"

/* How the last save went. */
struct save_outcome {
	bool known; /* There has been one since the start. */
	double at;  /* On the steady clock. */
	struct error error;
};
