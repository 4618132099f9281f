#pragma once

/* One row of a timeline: the states of a series along a time axis. */

#include "nodes/widgets/chart/series_view.h"
#include "nodes/widgets/chart/time_axis.h"

/* The share of its time in the window that was not critical, or NAN if it has no state there. */
double state_strip_share(const struct series_views *views, const struct series_view *view);

/* The rect is as wide as the axis. False when out of memory. */
bool state_strip_draw(const struct card *card, const struct series_views *views,
                      const struct series_view *view, const struct time_axis *axis,
                      struct rect rect);

/* As struct store_kind describes it. */
unsigned state_strip_classify(const struct format *format, const struct value *value);
