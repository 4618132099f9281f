#pragma once

#include "client/runner/grafana/importer.h"

/*
 * Rewrites what older versions of Grafana saved into the form of today's, as Grafana does when it
 * opens a dashboard, so that the rest of the importer knows only one form.
 */

/* Gives it `panels` with a `gridPos` in place of `rows`, and upgrades each panel. */
void upgrade_dashboard(struct importer *importer);

/* These change a panel of an old type into one of the type that replaced it. */
void upgrade_graph(struct importer *importer, cJSON *panel);
void upgrade_singlestat(struct importer *importer, cJSON *panel);
void upgrade_table(struct importer *importer, cJSON *panel);

/* For those functions. A path that has nothing sets nothing. */
void upgrade_copy(cJSON *to, const char *to_path, const cJSON *from, const char *from_path);
void upgrade_set_text(cJSON *json, const char *path, const char *text);

/* Appends a new object to the array at a path, which is made if need be. */
cJSON *upgrade_append(cJSON *json, const char *path);

/* Adds an override for a name or a /pattern/, and sets the properties of one. */
cJSON *upgrade_add_override(cJSON *panel, const char *name);
void upgrade_add_property(cJSON *override, const char *id, cJSON *value);

/* Turns `valueMaps` and `rangeMaps`, and `mappings` of Grafana 7, into an array of today's. */
cJSON *upgrade_mappings(const cJSON *json);
