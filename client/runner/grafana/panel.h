#pragma once

#include "client/runner/grafana/line.h"

/* One query of a panel. */
struct target {
	const cJSON *json;
	const char *ref_id, *key; /* They differ if Grafana's name cannot be the KEY of KEY.query. */
	const char *query;
	const char *legend; /* NULL for Grafana's automatic one. */
	bool is_instant, is_table;
};

/* A panel on its way to being a line. */
struct panel {
	struct importer *importer;
	const cJSON *json;
	cJSON *config; /* Its defaults, with the overrides that apply to all its series. */
	struct target targets[MAX_QUERIES];
	size_t target_count;
	const char *window;
	struct line line;
	struct buffer from; /* The stages of its from= expression. */
	const char *reduce; /* For its queries over a range, or NULL for the value now. */
	bool needs_window, needs_keys, needs_names;
};

/*
 * Writes the panel's line, or else a tile that says why there is none. The line starts with the id
 * and the words of `place`, which is finished.
 */
void panel_write(struct importer *importer, const cJSON *json, struct line *place);

/* targets.c. Both are for panels that have queries. */
bool targets_read(struct panel *panel);
void targets_write(struct panel *panel);

/* Whether the name of the target's series is the same whatever the server answers. */
bool target_has_fixed_name(const struct target *target);

/* One of Grafana's calculations as a word of reduce=, or NULL if there is none like it. */
const char *reducer_word(const char *calculation);

/* Each of these sets the op and the fields for some types of panel, or refuses the panel. */
void convert_chart(struct panel *panel);
void convert_timeline(struct panel *panel);
void convert_heatmap(struct panel *panel);
void convert_stat(struct panel *panel);
void convert_gauge(struct panel *panel);
void convert_bar_gauge(struct panel *panel);
void convert_pie(struct panel *panel);
void convert_table(struct panel *panel);
void convert_text(struct panel *panel);

/* series.c, for the panels that show series and not rows. */

/* Turns the transformations into stages of from=. */
void series_transform(struct panel *panel);

/* Keeps the series whose names match one of Grafana's regular expressions. */
void series_keep_matching(struct panel *panel, const char *expression, bool keeps);

/* Calls `write` with the key and the properties of each override. */
void series_write_overrides(struct panel *panel,
                            void (*write)(struct panel *, const char *key, const cJSON *config));
