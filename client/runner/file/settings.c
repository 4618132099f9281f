#include "client/runner/file/settings.h"

#include <stdlib.h>
#include <string.h>

#include "client/command/command.h"
#include "client/command/usage.h"
#include "client/runner/base/memory.h"
#include "client/runner/file/screen_file.h"
#include "client/runner/net/url.h"
#include "protocol/json.h"
#include "protocol/number.h"
#include "protocol/words.h"

#define MIN_DURATION_SECONDS 0.1
#define MAX_DURATION_SECONDS (366 * 86400.0)
#define DEFAULT_SERVER "prometheus"
#define DEFAULT_PROMETHEUS "http://localhost:9090"

static const struct setting settings_table[] = {
	{"exec", SETTING_PLACE | SETTING_NO_SOURCE, ROLE_SETTING},
	{"file", SETTING_PLACE | SETTING_NO_SOURCE, ROLE_SETTING},
	{"url", SETTING_PLACE | SETTING_TEMPLATE, ROLE_SETTING},
	{"query", SETTING_CONSTANT, ROLE_SETTING},
	{"server", SETTING_CONSTANT, ROLE_SETTING},
	{"step", SETTING_CONSTANT, ROLE_SETTING},
	{"reduce", SETTING_CONSTANT, ROLE_SETTING},
	{"window", SETTING_CONSTANT, ROLE_SETTING},
	{"samples", SETTING_CONSTANT, ROLE_SETTING},
	{"shuffle", SETTING_CONSTANT, ROLE_SETTING},
	{"every", SETTING_TIMING | SETTING_NO_SOURCE, ROLE_SETTING},
	{"timeout", SETTING_TIMING | SETTING_NO_SOURCE, ROLE_SETTING},
	{"header", SETTING_ACCESS | SETTING_TEMPLATE, ROLE_SETTING},
	{"token", SETTING_ACCESS, ROLE_SETTING},
	{"user", SETTING_ACCESS, ROLE_SETTING},
	{"password", SETTING_ACCESS, ROLE_SETTING},
	{"ca", SETTING_ACCESS | SETTING_NO_SOURCE, ROLE_SETTING},
	{"on", SETTING_NO_SOURCE, ROLE_SETTING},
	{"send", SETTING_TEMPLATE, ROLE_SETTING},
	{"from", SETTING_EXPRESSION, ROLE_FROM},
	{"each", SETTING_EXPRESSION, ROLE_EACH},
	{"key", SETTING_EXPRESSION, ROLE_KEY},
	{"body", SETTING_EXPRESSION, ROLE_BODY},
};

#define FOR_EACH_SETTING(item)                          \
	for (const struct setting *(item) = settings_table; \
	     (item) < settings_table + ARRAY_LENGTH(settings_table); (item)++)

const struct setting *setting_find(const char *name) {
	static const struct setting read_option = {"", SETTING_CONSTANT, ROLE_SETTING};
	FOR_EACH_SETTING(setting) {
		if (strcmp(setting->name, name) == 0) {
			return setting;
		}
	}
	return read_options_find(&(struct read_options){0}, name) ? &read_option : NULL;
}

char *setting_suggest(const char *name) {
	struct suggestion suggestion = {.typed = name};
	FOR_EACH_SETTING(setting) {
		suggestion_offer(&suggestion, setting->name);
	}
	for (int i = 0; i < READ_OPTION_COUNT; i++) {
		suggestion_offer(&suggestion, read_option_list[i].name);
	}
	return text_copy(suggestion_text(&suggestion, NULL));
}

/* Reads a duration for every= or timeout=. */
static bool settings_parse_duration(const char *name, const char *text, double *seconds,
                                    struct fault *fault) {
	return (number_parse(text, duration_units, seconds, NULL) && *seconds >= MIN_DURATION_SECONDS &&
	        *seconds <= MAX_DURATION_SECONDS) ||
	       fault_at(fault, 0, "%s needs a duration from 100ms to 366d, such as 5s, got \"%.40s\"",
	                name, text);
}

static bool has(const struct line *line, const char *name) {
	const struct setting *setting = setting_find(name);
	return setting->role == ROLE_SETTING ? line_has_setting(line, name)
	                                     : line_formula(line, setting->role, NULL) != NULL;
}

/* The first that the line has among the settings with that flag, or NULL. */
static const char *find_given(const struct line *line, unsigned flag) {
	FOR_EACH_SETTING(setting) {
		if (setting->flags & flag && has(line, setting->name)) {
			return setting->name;
		}
	}
	return NULL;
}

static bool check_server(const struct line *line, struct fault *fault) {
	FOR_EACH_SETTING(setting) {
		if (has(line, setting->name) && !(setting->flags & SETTING_ACCESS) &&
		    strcmp(setting->name, "url") != 0) {
			return fault_at(
				fault, 0,
				"a server takes url=, header=, token=, user=, password= and ca=, and no %s=",
				setting->name);
		}
	}
	return has(line, "url") || fault_at(fault, 0, "a server needs url=");
}

static bool check_once_only(const struct line *line, struct fault *fault) {
	FOR_EACH_SETTING(setting) {
		if (has(line, setting->name) &&
		    (strcmp(setting->name, "file") != 0 || !line->op->payload)) {
			return fault_at(fault, 0, "%s runs an op once, so this %s takes no %s=",
			                line->kind == LINE_AT ? "at" : "when", line->op->name, setting->name);
		}
	}
	return !line_formula(line, ROLE_SETTING, NULL) ||
	       fault_at(fault, 0, "write file= here, and not :=");
}

static bool check_place(const struct line *line, struct fault *fault) {
	const char *file = json_string(line->settings, "file");
	if (has(line, "exec") + has(line, "file") + has(line, "url") + line_has_query(line) > 1) {
		return fault_at(fault, 0, "give one of exec=, file=, url= and query=, but not both");
	}
	if (file && strcmp(file, "-") == 0) {
		return fault_at(fault, 0, "a screen file has no standard input: use exec=");
	}
	if (line->kind == LINE_SOURCE && !line_has_source(line) && !has(line, "from")) {
		return fault_at(fault, 0, "a source needs exec=, file=, url=, query= or from=");
	}
	if (line->op && line->op != &ops[OP_VIDEO] && line_has_source(line) && !line_binds_data(line) &&
	    !line_reads_data(line)) {
		const char *name = line_has_query(line) ? "query" : find_given(line, SETTING_PLACE);
		return line->op->payload || command_fed_field(line->op)
		           ? fault_at(fault, 0, "%s= supplies the value, so give only one of them", name)
		           : fault_at(fault, 0, "%s has no value for %s= to supply", line->op->name, name);
	}
	return true;
}

static bool check_companions(const struct line *line, struct fault *fault) {
	static const struct {
		const char *setting, *needs;
	} rules[] = {
		{"key", "each"},   {"body", "send"},    {"shuffle", "file"}, {"server", "query"},
		{"step", "query"}, {"reduce", "query"}, {"window", "query"}, {"samples", "query"},
	};
	for (size_t i = 0; i < ARRAY_LENGTH(rules); i++) {
		const char *needs = rules[i].needs;
		if (has(line, rules[i].setting) &&
		    !(strcmp(needs, "query") ? has(line, needs) : line_has_query(line))) {
			return fault_at(fault, 0, "%s= needs %s=", rules[i].setting, needs);
		}
	}
	const char *access = find_given(line, SETTING_ACCESS);
	bool is_remote = has(line, "url") || has(line, "send") || line_has_query(line);
	if (access && !is_remote) {
		return fault_at(fault, 0, "%s= needs url=, query= or send=", access);
	}
	if (has(line, "every") && !line_has_source(line)) {
		return fault_at(fault, 0, "every= needs exec=, file=, url= or query=");
	}
	if (has(line, "timeout") && !is_remote && !has(line, "on") &&
	    !(has(line, "exec") && has(line, "every"))) {
		return fault_at(fault, 0, "timeout= needs on=, an address, or exec= with every=");
	}
	return true;
}

static bool check_roles(const struct line *line, struct fault *fault) {
	bool is_object = line->kind == LINE_OBJECT;
	const char *what = line->op ? line->op->name : "a source";
	if (line_has_action(line) && !is_object) {
		return fault_at(fault, 0, "%s cannot be touched, so it takes no on= and no send=", what);
	}
	if (has(line, "on") && has(line, "send")) {
		return fault_at(fault, 0, "give on= or send=, but not both");
	}
	if (has(line, "each") && !is_object) {
		return fault_at(fault, 0, "%s cannot be repeated, so it takes no each=", what);
	}
	if (line->op && has(line, "exec") && !has(line, "every") && !command_fed_field(line->op) &&
	    !has(line, "format") && !line_reads_data(line)) {
		return fault_at(fault, 0,
		                "this %s reads a command's whole output: add every=, as in every=1m", what);
	}
	return true;
}

static bool check_reading(const struct line *line, struct fault *fault) {
	struct read_options options = line_read_options(line);
	for (int i = 0; i < READ_OPTION_COUNT; i++) {
		const char *name = read_option_list[i].name;
		if (has(line, name) && !line_has_source(line) && !has(line, "from")) {
			return fault_at(fault, 0,
			                "%s= says how to read data: add exec=, file=, url= or from=", name);
		}
	}
	if (options.pick && !line_binds_data(line)) {
		return fault_at(
			fault, 0,
			"pick= chooses what a widget shows; to narrow data for expressions, use from=");
	}
	return read_options_check(&options, fault);
}

bool settings_check(const struct line *line, struct fault *fault) {
	switch (line->kind) {
	case LINE_SERVER:
		return check_server(line, fault);
	case LINE_AT:
	case LINE_WHEN:
		return check_once_only(line, fault) && check_place(line, fault) &&
		       check_reading(line, fault);
	case LINE_LET:
	case LINE_EVERY:
		return true;
	default:
		return check_place(line, fault) && check_companions(line, fault) &&
		       check_roles(line, fault) && check_reading(line, fault);
	}
}

static bool resolve_duration(cJSON *settings, const char *name, struct fault *fault) {
	const char *text = json_string(settings, name);
	double seconds = 0;
	bool valid = !text || settings_parse_duration(name, text, &seconds, fault);
	if (text && valid) {
		json_set_number(settings, name, seconds);
	}
	return valid;
}

static void resolve_path(cJSON *settings, const char *name, const char *folder) {
	const char *path = json_string(settings, name);
	if (path && *path != '/' && !url_has_scheme(path)) {
		char *absolute = text_format("%s/%s", folder, path);
		json_set_string(settings, name, absolute);
		free(absolute);
	}
}

/* The line's own credentials win over the server's, and its headers come after the server's. */
static void take_server(cJSON *settings, const cJSON *server, const char *address,
                        const char *path) {
	char *url = url_join(json_string(server, "url"), path);
	json_set_string(settings, address, url);
	free(url);
	const cJSON *member, *header;
	cJSON_ArrayForEach(member, server) {
		cJSON *own = json_member(settings, member->string);
		if (!own && strcmp(member->string, "url") != 0) {
			json_set(settings, member->string, cJSON_Duplicate(member, true));
		} else if (cJSON_IsArray(own)) {
			int place = 0;
			cJSON_ArrayForEach(header, member) {
				cJSON_InsertItemInArray(own, place++, cJSON_Duplicate(header, true));
			}
		}
	}
}

char *settings_server_name(const cJSON *settings, const char *address) {
	const char *url = json_string(settings, address), *named = json_string(settings, "server");
	if (json_member(settings, "queries")) {
		return text_copy(named ? named : DEFAULT_SERVER);
	}
	return url && url_server_length(url) ? text_format("%.*s", (int)url_server_length(url), url)
	                                     : NULL;
}

static bool resolve_server(cJSON *settings, const char *address, server_finder_fn *find_server,
                           const void *data, struct fault *fault) {
	char *name = settings_server_name(settings, address);
	if (!name) {
		return true;
	}
	bool is_query = json_member(settings, "queries"), named = json_member(settings, "server");
	const char *path = is_query ? "" : json_string(settings, address) + strlen(name) + 1;
	const cJSON *server = find_server(data, name);
	bool valid =
		json_string(server, "url") || (is_query && !named && !server) ||
		fault_at(fault, 0, server ? "the server %.40s has no address" : "there is no server %.40s",
	             name);
	free(name);
	if (valid && server) {
		take_server(settings, server, address, path);
	} else if (valid) {
		const char *variable = getenv("PROMETHEUS");
		variable = variable && *variable ? variable : DEFAULT_PROMETHEUS;
		char *whole = text_format("%s%s", url_has_scheme(variable) ? "" : "http://", variable);
		json_set_string(settings, address, whole);
		free(whole);
	}
	return valid;
}

/* What is left says where the data is and how to get it, so that lines can share the fetch. */
static void drop_unrelated(cJSON *settings, const char *address) {
	static const char *const of_sources[] = {"exec",      "file",   "url",  "queries",
	                                         "variables", "server", "every"};
	static const char *const of_actions[] = {"on", "send"};
	bool is_action = strcmp(address, "send") == 0;
	for (size_t i = 0; i < (is_action ? ARRAY_LENGTH(of_sources) : ARRAY_LENGTH(of_actions)); i++) {
		cJSON_DeleteItemFromObjectCaseSensitive(settings,
		                                        is_action ? of_sources[i] : of_actions[i]);
	}
	for (int i = 0; i < READ_OPTION_COUNT; i++) {
		cJSON_DeleteItemFromObjectCaseSensitive(settings, read_option_list[i].name);
	}
}

bool settings_resolve(cJSON *settings, const struct line *line, const char *address,
                      server_finder_fn *find_server, const void *data, struct fault *fault) {
	drop_unrelated(settings, address);
	resolve_path(settings, "file", line->part->folder);
	resolve_path(settings, "ca", line->part->folder);
	if (json_member(settings, "exec") || json_member(settings, "on")) {
		json_set_string(settings, "folder", line->part->folder);
	}
	return resolve_duration(settings, "every", fault) &&
	       resolve_duration(settings, "timeout", fault) &&
	       (line->kind == LINE_SERVER ||
	        resolve_server(settings, address, find_server, data, fault));
}
