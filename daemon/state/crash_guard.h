#pragma once

/*
 * State that crashes or hangs the daemon would do so at every start. While it is on probation, the
 * daemon notes such an end in the folder as it dies. Nothing is written beforehand, so a power cut
 * or a signal from another process leaves no note, and does not count.
 */

/* How many starts in a row ended that way. */
int crash_guard_failures(int folder);

void crash_guard_begin(int folder);

/* The state has passed, or is gone: its failures are forgotten. */
void crash_guard_end(int folder);
