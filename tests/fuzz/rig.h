#pragma once

#include <stdio.h>
#include <stdlib.h>

#include "commands/session.h"
#include "interaction/interaction.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Aborts, so that libFuzzer keeps the input. */
#define REQUIRE(condition) \
	((condition)           \
	     ? (void)0         \
	     : (fprintf(stderr, "%s:%d: failed: %s\n", __FILE__, __LINE__, #condition), abort()))

/* The daemon from a line to its pixels, without the socket and the display. */
struct rig {
	struct host host;
	struct scene_clock clock;
	struct scene scene;
	struct view *view;
	struct interaction interaction;
	struct scheduler scheduler;
	struct task task;
	struct session session;
	struct display_info display;
	struct fonts *own_fonts;
};

void rig_init(struct rig *rig);
void rig_finish(struct rig *rig);

/* Carries out a line. Its reply must be JSON, and if it is refused, it must change nothing. */
void rig_run(struct rig *rig, const char *line, size_t length);

/* Runs the JSON that stands before and after a string, with `text` for that string. */
void rig_run_with(struct rig *rig, const char *before, const char *text, const char *after);

/* Composes what is damaged, as a frame would that many seconds from now. */
void rig_frame(struct rig *rig, double seconds);
