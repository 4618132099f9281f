/* query=: PromQL that is asked at intervals. One source has all the queries of a line. */

#include <malloc.h>
#include <math.h>
#include <string.h>

#include "client/runner/base/memory.h"
#include "client/runner/sources/prometheus_round.h"
#include "protocol/json.h"
#include "protocol/ops.h"

static bool has_limits(const cJSON *json) {
	return json_member(json, "warn") || json_member(json, "crit") || json_member(json, "map") ||
	       json_member(json, "empty");
}

/* A history that nothing judges can raise no alarm, so it is not needed while nobody sees it. */
static bool may_rest(const struct source *source) {
	const cJSON *object = json_member(source->settings, "object"), *series;
	const struct op *op = op_find(json_string(object, "op") ?: "", &(struct error){0});
	cJSON_ArrayForEach(series, json_member(object, "override")) {
		if (has_limits(series)) {
			return false;
		}
	}
	/* One that has failed goes on trying, or its failure would outlast the cause. */
	return !source->all->once && !source->failure && op && op_has_field(op, F_WINDOW) &&
	       !has_limits(object);
}

static void rest(struct source *source) {
	source_rest(source, true);
	source_done(source, 0);
}

static void take_sight(void *owner, const cJSON *reply) {
	struct prometheus_source *self = owner;
	if (may_rest(&self->source) && cJSON_IsFalse(json_member(reply, "shown")) &&
	    !cJSON_IsTrue(json_member(reply, "soon"))) {
		rest(&self->source);
	} else {
		round_start(self, json_number(reply, "width"));
	}
}

static void start(struct source *source) {
	struct prometheus_source *self = (struct prometheus_source *)source;
	const char *id = json_string(json_member(source->settings, "object"), "id");
	bool has_daemon = channel_is_open(source->all->channel);
	if (id && has_daemon && (!self->width || may_rest(source))) {
		cJSON *command = cJSON_CreateObject();
		json_set_string(command, "op", "sight");
		json_set_string(command, "id", id);
		channel_send(source->all->channel, command, &self->sender);
		cJSON_Delete(command);
	} else if (!has_daemon && may_rest(source)) {
		rest(source);
	} else {
		round_start(self, NAN);
	}
}

static void repeat(struct source *source) {
	((struct prometheus_source *)source)->needs_whole = true;
	source_start_after(source, source->retry_at - loop_now(source->all->loop));
}

/* Once a chart has its window, the daemon alone keeps it, unless an expression needs it too. */
static void judged(struct source *source, bool accepted) {
	struct prometheus_source *self = (struct prometheus_source *)source;
	if (!accepted || source->running || !self->plan.has_history ||
	    json_member(source->settings, "wants_data")) {
		return;
	}
#ifdef __GLIBC__
	/* Reading a whole window took much memory for a moment, and glibc would keep those pages. */
	if (!self->plan.kept_before) {
		malloc_trim(0);
	}
#endif
	plan_hand_over(&self->plan);
}

static void wake(void *owner) {
	struct prometheus_source *self = owner;
	if (self->source.resting || (self->source.running && !self->exchanges)) {
		source_start_after(&self->source, 0);
	}
}

static void take_event(void *owner, const cJSON *event) {
	if (strcmp(json_string(event, "event") ?: "", "page") == 0) {
		wake(owner);
	}
}

/* The question whether it is in sight gets no answer now. */
static void lose_daemon(void *owner) {
	struct prometheus_source *self = owner;
	if (self->source.running && !self->exchanges) {
		source_done(&self->source, 0);
	}
}

static bool claims(const cJSON *settings, const char *op) {
	return json_member(settings, "queries");
}

static bool check(const cJSON *settings, struct fault *fault) {
	struct url url;
	bool valid =
		url_parse(&url, json_string(settings, "url"), fault) &&
		(!url_is_mqtt(&url) || fault_at(fault, 0, "a query needs an http or https server"));
	url_finish(&url);
	return valid && plan_check(settings, fault);
}

static void init(struct source *source) {
	struct prometheus_source *self = (struct prometheus_source *)source;
	self->listener = (struct channel_listener){wake, lose_daemon, take_event, self};
	self->sender = (struct channel_sender){take_sight, self};
	channel_listen(source->all->channel, &self->listener);
}

static void finish(struct source *source) {
	struct prometheus_source *self = (struct prometheus_source *)source;
	list_remove(&self->listener.link);
	channel_forget(source->all->channel, &self->sender);
	round_cancel(self);
	plan_finish(&self->plan);
}

const struct source_type prometheus_source = {
	.bytes = sizeof(struct prometheus_source),
	.claims = claims,
	.check = check,
	.init = init,
	.start = start,
	.repeat = repeat,
	.judged = judged,
	.finish = finish,
	.every_seconds = 30,
	.backs_off = true,
	.may_rest = true,
	.for_one_object = true,
};
