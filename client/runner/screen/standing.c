#include "client/runner/screen/standing.h"

#include <math.h>

struct survey {
	struct standing standing;
	const struct line *line; /* The tile's. */
	const char *warning;
};

/* A failure leaves the old value until its ttl is over. Where nothing would end it, it is stale
 * now. */
static bool makes_stale(const struct line *line, const struct instance *origin) {
	const struct feed *feed = &origin->feed;
	const struct source *source = feed->subscriber.source;
	bool has_ttl = line->has_own_ttl || line->has_default_ttl;
	bool has_failed = origin->troubles[TROUBLE_VALUE] || origin->troubles[TROUBLE_REFUSED_VALUE] ||
	                  (feed->failure && !(source && source->every_seconds));
	return feed->lost || (feed->overdue && !line->has_own_ttl) || (has_failed && !has_ttl) ||
	       (feed->has_data && feed->kind == MESSAGE_RETAINED && has_ttl);
}

static void add(struct survey *survey, const struct instance *origin) {
	struct standing *standing = &survey->standing;
	const struct feed *feed = &origin->feed;
	if (feed->has_data) {
		/* A default ttl asks whether the source answers, and one that was given how old its data
		 * is. */
		standing->oldest =
			MIN(standing->oldest, survey->line->has_default_ttl ? feed->arrived : feed->born);
		standing->newest = origin->arrived > standing->arrived ? feed : standing->newest;
	}
	standing->arrived = MAX(standing->arrived, origin->arrived);
	standing->voided = MAX(standing->voided, origin->voided);
	standing->touched = MAX(standing->touched, origin->touched);
	standing->is_stale |= makes_stale(survey->line, origin);
	standing->note = standing->note  ? standing->note
	                 : feed->failure ? feed->failure
	                                 : origin->troubles[TROUBLE_VALUE];
	survey->warning = survey->warning ? survey->warning : feed->warning;
}

static void add_upstream(struct survey *survey, const struct instance *origin) {
	add(survey, origin);
	survey->standing.is_held_up |= origin->troubles[TROUBLE_VALUE] != NULL;
}

struct standing standing_of(const struct instance *instance) {
	const struct line *line = instance->line;
	struct survey survey = {{.oldest = INFINITY, .note = instance->troubles[TROUBLE_ACTION]}, line};
	add(&survey, instance);
	for (size_t i = 0; i < line->origins.count; i++) {
		add_upstream(&survey, instance->screen->defined[line->origins.lines[i]->index]);
	}
	for (const struct instance *list = instance->list; list && !line_has_source(line);
	     list = list->list) {
		add_upstream(&survey, list);
	}
	struct standing *standing = &survey.standing;
	for (int i = 0; !standing->note && i < TROUBLE_COUNT; i++) {
		standing->note = instance->troubles[i];
	}
	standing->note = standing->note ? standing->note : survey.warning;
	return *standing;
}
