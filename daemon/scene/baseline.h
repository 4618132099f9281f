#pragma once

/*
 * What --scene says, as a checksum for each field of each thing that it sets. Saved state keeps a
 * copy, so that the next start can tell an edit of the file from a change that a client made.
 */

#include <cJSON.h>

#include "base/index.h"
#include "protocol/record.h"

/* All zeros is empty. */
struct baseline {
	struct index subjects;
};

void baseline_finish(struct baseline *baseline);

/* Notes the file's next command. False when out of memory. */
bool baseline_add(struct baseline *baseline, struct budget *budget, const struct record *command);

/* A line of saved state for each subject. */
void baseline_encode(struct buffer *out, const struct baseline *baseline);

/* Takes such a line from an earlier start. Until then, all that the file says counts as an edit. */
bool baseline_compare(struct baseline *baseline, struct budget *budget, const cJSON *line);

/* Takes the edited fields out of a line of saved state. False if nothing of it is to be restored.
 */
bool baseline_filter(const struct baseline *baseline, cJSON *line);
