/* Commands about the connection, the display and the daemon itself. */

#include "commands/call.h"
#include "interaction/interaction.h"
#include "scene/lighting.h"

static enum progress run_ping(struct call *call) {
	return PROGRESS_DONE;
}

static enum progress run_sync(struct call *call) {
	scene_for_each_view(view, call->scene) {
		call->deferred.syncs |= (unsigned)call_is_for(call, view) << view->index;
	}
	return PROGRESS_DONE;
}

static enum progress run_quiet(struct call *call) {
	call->preferences->quiet = true;
	call->preferences->wants_warnings = record_boolean(call->record, F_WARNINGS);
	return PROGRESS_DONE;
}

static enum progress run_subscribe(struct call *call) {
	const struct value *events = record_find(call->record, F_EVENTS);
	call->preferences->events =
		events ? 0 : ~(1u << EVENT_PAGE | 1u << EVENT_SIGHT | 1u << EVENT_FRAME);
	if (events) {
		value_for_each(event, events) {
			call->preferences->events |= 1u << event->keyword;
		}
	}
	if (call->preferences->events & 1u << EVENT_PAGE) {
		call->host->interface->announce_pages(call->host);
	}
	return PROGRESS_DONE;
}

static bool check_display(struct call *call) {
	if (call->host->direct && record_number(call->record, F_SHIFT) > 0) {
		return error_set(&call->error, ERROR_UNSUPPORTED, "shift",
		                 "--direct keeps no copy of the screen, so it cannot move the picture");
	}
	return record_find(call->record, F_POWER) || record_find(call->record, F_BRIGHTNESS) ||
	       record_mentions(call->record, F_IDLE) || record_mentions(call->record, F_SHIFT) ||
	       error_set(&call->error, ERROR_MISSING_FIELD, "power",
	                 "display needs power, brightness, idle or shift");
}

static enum progress run_display(struct call *call) {
	scene_for_each_view(view, call->scene) {
		if (call_is_for(call, view)) {
			lighting_set(call->scene, view, call->record);
		}
	}
	interaction_advance(call->host->interaction);
	return PROGRESS_DONE;
}

static bool check_advance(struct call *call) {
	if (!call->host->clock->manual) {
		return error_set(&call->error, ERROR_UNSUPPORTED, NULL,
		                 "only a manual clock can be advanced: start scanoutd with --clock TIME");
	}
	return record_find(call->record, F_BY) || record_find(call->record, F_WALL) ||
	       error_set(&call->error, ERROR_MISSING_FIELD, "by", "advance needs by or wall");
}

static enum progress run_advance(struct call *call) {
	const struct value *wall = record_find(call->record, F_WALL);
	scene_clock_advance(call->host->clock, record_number(call->record, F_BY));
	if (wall) {
		scene_clock_set_wall(call->host->clock, wall->number);
	}
	scene_expire(call->scene);
	interaction_advance(call->host->interaction);
	return PROGRESS_DONE;
}

static bool check_save(struct call *call) {
	return call->host->can_save ||
	       error_set(&call->error, ERROR_UNSUPPORTED, NULL,
	                 "there is nowhere to save: start scanoutd with --state DIR");
}

static enum progress run_save(struct call *call) {
	call->deferred.save = true;
	call->deferred.save_index = call->index;
	return PROGRESS_DONE;
}

static enum progress run_quit(struct call *call) {
	call->deferred.quit = true;
	call->deferred.keep = record_boolean(call->record, F_KEEP);
	return PROGRESS_DONE;
}

const struct handler ping_handler = {.run = run_ping, .needs_no_lock = true};
const struct handler sync_handler = {.run = run_sync, .needs_no_lock = true};
const struct handler quiet_handler = {.run = run_quiet, .needs_no_lock = true};
const struct handler subscribe_handler = {.run = run_subscribe, .needs_no_lock = true};
const struct handler display_handler = {.check = check_display, .run = run_display};
const struct handler advance_handler = {.check = check_advance, .run = run_advance};
const struct handler save_handler = {.check = check_save, .run = run_save, .needs_no_lock = true};
const struct handler quit_handler = {.run = run_quit, .needs_no_lock = true};
