#pragma once

/* How far work got in one turn. The last two mean: call again, with the same arguments. */
enum progress {
	PROGRESS_DONE,
	PROGRESS_FAILED,
	PROGRESS_MORE, /* The turn's time is up. */
	PROGRESS_WAIT, /* Something else must happen first. */
};

#define progress_of(succeeded) ((succeeded) ? PROGRESS_DONE : PROGRESS_FAILED)
