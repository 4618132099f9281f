#include "model/filter.h"

#include <fnmatch.h>
#include <string.h>

bool filter_passes(const struct node_filter *filter, const struct node *node) {
	const char *owner = filter->owner ? record_text(node->record, F_OWNER) : NULL;
	return (!filter->owner || (owner && strcmp(owner, filter->owner) == 0)) &&
	       (!filter->glob || fnmatch(filter->glob, node->id, 0) == 0);
}

struct index_range filter_candidates(const struct node_filter *filter, const struct tree *tree) {
	const char *glob = filter->glob ? filter->glob : "*";
	size_t literal = strcspn(glob, "*?[\\");
	/* With no wildcard, the glob's NUL is part of the prefix, so that only an equal id has it. */
	return index_find_prefix(&tree->by_id, glob, glob[literal] ? literal : literal + 1);
}
