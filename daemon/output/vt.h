#pragma once

#include <stdbool.h>

struct event_base;

/*
 * A virtual terminal in graphics mode, so that the console draws nothing over the picture. The
 * kernel asks before it switches away. The console comes back however the daemon ends.
 */
struct vt;

/* Whether the kernel has VTs at all. */
bool vt_exists(void);

/*
 * Takes a VT and switches to it. `notify` is called when `vt_is_ours` has changed. Returns NULL,
 * with the reason logged, if there is none on which the keys reach no shell.
 */
struct vt *vt_create(struct event_base *loop, void (*notify)(void *data), void *data);

/* The console comes back, unless `keep` holds it off until the next switch. */
void vt_destroy(struct vt *vt, bool keep);

/* False from the moment that another VT is asked for. */
bool vt_is_ours(const struct vt *vt);

/* Lets a switch that was asked for go ahead. */
void vt_yield(struct vt *vt);
