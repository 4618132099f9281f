#pragma once

struct event_base;

/*
 * Calls `notify` when a device of the subsystems has come, gone or changed. It listens to the
 * kernel, whose events arrive even where udevd does not run, and to udevd, whose events arrive once
 * the device has its permissions and properties.
 */
struct hotplug;

/* `subsystems` ends with NULL. Returns NULL, with a warning logged, if it can't listen. */
struct hotplug *hotplug_create(struct event_base *loop, const char *const *subsystems,
                               void (*notify)(void *data), void *data);

/* Takes NULL too. */
void hotplug_destroy(struct hotplug *hotplug);
