#pragma once

#include "client/runner/grafana/line.h"

/*
 * Each of these turns a part of a field config, such as a panel's `fieldConfig.defaults`, into the
 * fields of a widget, or with a key into those of one series or column.
 */

/* The unit and the decimals. */
void config_write_format(struct line *line, const char *key, const cJSON *config);

/* `min` and `max`. */
void config_write_range(struct line *line, const char *key, const cJSON *config);

/* Thresholds, as `warn` and `crit`. */
void config_write_limits(struct line *line, const char *key, const cJSON *config);

/* Value mappings, as `map` and `empty`. Their colours count only if `is_colored`. */
void config_write_mappings(struct line *line, const char *key, const cJSON *config,
                           bool is_colored);

/* A fixed colour. */
void config_write_color(struct line *line, const char *key, const cJSON *config);

/* Whether Grafana takes the value's colour from the thresholds. */
bool config_follows_thresholds(const cJSON *config);

/* Changes a config by the properties of an override. */
void config_apply(cJSON *config, const cJSON *override);

/* A copy of the panel's defaults, which the caller deletes. */
cJSON *config_of_panel(const cJSON *panel);

/* Whether an override selects a field. `ref_id` names its query, and is NULL for a label. */
bool override_selects(struct importer *importer, const cJSON *override, const char *name,
                      const char *ref_id);

/* Whether an override changes what a value says, and not only how it is drawn. */
bool override_changes_meaning(const cJSON *override);
