#pragma once

#include "client/runner/grafana/importer.h"

/* What a colour of a threshold or a mapping says. Of two, the higher is the worse. */
enum meaning {
	MEANS_NOTHING,
	MEANS_OK,
	MEANS_WARN,
	MEANS_CRIT
};

/* One of Grafana's colours as CSS, or NULL if it is none, or only that of the theme's text. */
const char *color_convert(struct importer *importer, const char *name);

/* Red is critical, orange and yellow warn, and green is fine. */
enum meaning color_meaning(const char *name);
