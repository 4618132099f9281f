#include "client/runner/grafana/data_source.h"

#include <string.h>

#include "client/runner/grafana/variables.h"
#include "client/runner/sources/prometheus_promql.h"

struct data_source {
	const char *type; /* "" if the dashboard does not say. */
	const char *name;
	enum naming naming;
};

const cJSON *input_find(const struct importer *importer, const char *name) {
	for_each_at(input, importer->dashboard, "__inputs") {
		if (text_at_is(input, "name", name)) {
			return input;
		}
	}
	return NULL;
}

static struct data_source identify(struct importer *importer, const cJSON *json) {
	struct data_source source = {text_at(json, "type"), text_at(json, "uid"), NAMED_BY_UID};
	if (cJSON_IsString(json)) {
		source = (struct data_source){"", json->valuestring, NAMED_BY_NAME};
	}
	struct promql_reference reference;
	if (!promql_read_reference(source.name, &reference)) {
		return source;
	}
	const struct variable *variable = variable_find(importer, reference.name);
	const cJSON *input = input_find(importer, reference.name);
	if (variable && text_at_is(variable->json, "type", "datasource")) {
		return (struct data_source){text_at(variable->json, "query"),
		                            text_at(variable->json, "name"), NAMED_BY_VARIABLE};
	}
	if (input) {
		return (struct data_source){text_at(input, "pluginId"), text_at(input, "name"),
		                            NAMED_BY_INPUT};
	}
	/* Grafana falls back on its default data source. */
	return (struct data_source){strcasestr(source.name, "loki") ? "loki" : source.type, ""};
}

static bool is_mixed(struct data_source source) {
	return strcmp(source.name, "-- Mixed --") == 0;
}

static bool speaks_promql(struct data_source source) {
	if (*source.type) {
		return strstr(source.type, "prometheus") ||
		       is_one_of(source.type,
		                 "victoriametrics-datasource victoriametrics-metrics-datasource");
	}
	/* Loki's queries look like those of Prometheus, and an old dashboard gives only a name. */
	return !strcasestr(source.name, "loki") && strncmp(source.name, "-- ", 3) != 0 &&
	       !is_one_of(source.name, "__expr__ grafana");
}

bool data_source_check(struct importer *importer, const cJSON *own, const cJSON *inherited) {
	struct data_source source = identify(importer, own), panel = identify(importer, inherited);
	/* A query's own data source counts only in a mixed panel, or if it is an expression. */
	bool is_expression = !strcmp(source.type, "__expr__") || !strcmp(source.name, "__expr__");
	if (is_expression) {
		return importer_refuse(importer, "an expression of Grafana's");
	}
	if (*panel.name ? !is_mixed(panel) : !*source.type && !*source.name) {
		source = panel;
	}
	if (!speaks_promql(source)) {
		bool is_named = !*source.type || strcmp(source.type, "datasource") == 0;
		return importer_refuse(importer, "the data source %.60s",
		                       is_named ? source.name : source.type);
	}
	const char **server = &importer->servers[source.naming];
	if (!*source.name || strcasecmp(source.name, "default") == 0) {
		return true;
	}
	*server = *server ?: source.name;
	return strcasecmp(*server, source.name) == 0 ||
	       importer_refuse(importer, "a second Prometheus, %.60s", source.name);
}
