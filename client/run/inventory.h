#pragma once

#include "client/run/channel.h"
#include "client/run/entry.h"

/*
 * Lists what the daemon has now: its objects, theme and page. Each entry's `fields` lack the data,
 * such as a value, a history or a picture. The list needs finishing even on failure.
 */
enum status inventory_take(struct entry_list *list, struct channel *channel);
