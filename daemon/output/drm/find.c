/* Ranks the connectors of the cards, and opens the best that works. */

#include <glob.h>
#include <strings.h>

#include "output/drm/connector.h"
#include "output/drm/drm.h"

#define MAX_CANDIDATES 32

enum rank {
	RANK_UNCERTAIN, /* It cannot tell whether it has a monitor, as with a composite output. */
	RANK_SMALL_PANEL,
	RANK_MONITOR,
};

/* The best come first. Those of one rank are in the order of their cards and connectors. */
struct candidates {
	int count;
	struct candidate {
		enum rank rank;
		struct drm_card *card;
		drmModeConnector *connector;
	} all[MAX_CANDIDATES];
};

static enum rank rank_connector(const struct drm_card *card, const drmModeConnector *connector) {
	struct panel_traits traits = drm_connector_traits(card, connector);
	return connector->connection != DRM_MODE_CONNECTED ? RANK_UNCERTAIN
	       : traits.mono || traits.slow_bus            ? RANK_SMALL_PANEL
	                                                   : RANK_MONITOR;
}

/* Takes the connector over. */
static void add_candidate(struct candidates *candidates, struct drm_card *card,
                          drmModeConnector *connector) {
	struct candidate candidate = {rank_connector(card, connector), drm_card_ref(card), connector};
	int at = candidates->count++;
	for (; at > 0 && candidates->all[at - 1].rank < candidate.rank; at--) {
		candidates->all[at] = candidates->all[at - 1];
	}
	candidates->all[at] = candidate;
}

/* Whether the screen may use the connector, given a monitor. `wanted` is a name, or NULL for any.
 */
static bool is_eligible(struct output_request *request, const struct drm_card *card, uint32_t id,
                        const char *wanted) {
	char name[PORT_NAME_BYTES] = "";
	drmModeConnector *connector = drmModeGetConnectorCurrent(card->fd, id);
	if (connector) {
		drm_connector_name(connector, name);
	}
	drmModeFreeConnector(connector);
	if (wanted && strcasecmp(wanted, name) != 0) {
		return false;
	}
	const struct drm_pipe *pipe = drm_pipe_find(card, id);
	if ((pipe && pipe->screen != request->screen) ||
	    (!wanted && seat_is_reserved(request->seat, request->screen, name))) {
		return failure_set(&request->failure, FAILURE_TAKEN, "%s on %s is for another screen", name,
		                   card->path);
	}
	/* A headset is marked as non-desktop. */
	return wanted || !drm_card_property(card, id, "non-desktop").value;
}

static void add_connector(struct candidates *candidates, struct output_request *request,
                          struct drm_card *card, uint32_t id, const char *wanted) {
	/* The output's own check has just probed the connector that it is on. */
	drmModeConnector *connector = request->probe && !drm_pipe_find(card, id)
	                                  ? drmModeGetConnector(card->fd, id)
	                                  : drmModeGetConnectorCurrent(card->fd, id);
	if (connector && drm_connector_is_usable(connector)) {
		add_candidate(candidates, card, connector);
		return;
	}
	drmModeFreeConnector(connector);
	failure_set(&request->failure, FAILURE_NO_MONITOR, "no monitor is connected to %s",
	            wanted ? wanted : card->path);
}

static void add_card(struct candidates *candidates, struct output_request *request,
                     const char *path, const char *wanted) {
	struct drm_card *card = drm_card_get(request->seat, path, &request->failure);
	if (!card) {
		return;
	}
	/* Only the master can probe. A busy card that lacks the wanted connector is not reported. */
	drm_card_take_master(card, wanted ? &(struct failure){0} : &request->failure);
	drmModeRes *resources = drmModeGetResources(card->fd);
	for (int i = 0; resources && i < resources->count_connectors; i++) {
		if (candidates->count < MAX_CANDIDATES &&
		    is_eligible(request, card, resources->connectors[i], wanted)) {
			add_connector(candidates, request, card, resources->connectors[i], wanted);
		}
	}
	drmModeFreeResources(resources);
	failure_set(&request->failure, FAILURE_ABSENT,
	            "no card has a connector %s; see scanoutd --probe",
	            wanted ? wanted : "for a monitor");
	drm_card_unref(card);
}

static struct output *open_best(const struct candidates *candidates,
                                struct output_request *request) {
	struct output *output = NULL;
	for (int i = 0; i < candidates->count && !output; i++) {
		const struct candidate *candidate = &candidates->all[i];
		if (drm_pipe_find(candidate->card, candidate->connector->connector_id)) {
			break; /* The screen is on this one, so the rest are no better. */
		}
		output = drm_output_create(request, candidate->card, candidate->connector);
	}
	return output;
}

/* Card numbers change from boot to boot, and the first card often has no outputs. */
struct output *drm_open(struct output_request *request, const char *path, const char *connector) {
	struct candidates candidates = {0};
	if (path) {
		add_card(&candidates, request, path, connector);
	} else {
		glob_t paths = {0};
		glob(DRM_DEVICES, 0, NULL, &paths);
		for (size_t i = 0; i < paths.gl_pathc; i++) {
			add_card(&candidates, request, paths.gl_pathv[i], connector);
		}
		globfree(&paths);
	}
	struct output *output = open_best(&candidates, request);
	for (int i = 0; i < candidates.count; i++) {
		drmModeFreeConnector(candidates.all[i].connector);
		drm_card_unref(candidates.all[i].card);
	}
	return output;
}
