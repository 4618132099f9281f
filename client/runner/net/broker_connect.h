#pragma once

#include <mosquitto.h>

#include "client/runner/base/loop.h"
#include "client/runner/net/url.h"

/*
 * One attempt to connect and log in to a broker. It runs on a thread of its own, since libmosquitto
 * blocks while it looks up the name and while it connects.
 */
struct attempt;

/* Gets the connection, which it then owns, or else a failure that is fit for the screen. */
typedef void attempt_done_fn(void *owner, struct mosquitto *connection, const char *failure);

/* `login` may have `user`, `password` and `ca`. NULL if no thread can be started. */
struct attempt *attempt_start(struct loop *loop, const struct url *url, const cJSON *login,
                              attempt_done_fn *done, void *owner);

/* Returns at once, and `done` is not called. Takes NULL. */
void attempt_cancel(struct attempt *attempt);
