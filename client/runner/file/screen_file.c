#include "client/runner/file/screen_file.h"

#include <ctype.h>
#include <errno.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "client/command/input.h"
#include "client/runner/base/memory.h"
#include "client/runner/file/completion.h"
#include "client/runner/file/names.h"
#include "client/runner/file/path.h"
#include "client/runner/grafana/import.h"
#include "protocol/json.h"
#include "protocol/limits.h"
#include "protocol/utf8.h"

#define MAX_MISTAKES 20
#define MAX_PARTS 64

struct reader {
	struct screen_file *file;
	struct buffer lines; /* Pointers. */
	size_t bytes;
	int parts, commands, drawings;
	bool gave_up;
};

static int compare_keys(const void *a, const void *b) {
	return strcmp(((const struct line *)a)->key, ((const struct line *)b)->key);
}

static struct line *find_key(const struct screen_file *file, char *key) {
	struct line **found =
		key ? tfind(&(struct line){.key = key}, &file->by_key, compare_keys) : NULL;
	return found ? *found : NULL;
}

struct line *screen_file_find(const struct screen_file *file, char prefix, const char *name) {
	char *key = text_format("%c%s", prefix, name);
	struct line *line = find_key(file, key);
	free(key);
	return line;
}

const struct line *screen_file_find_target(const struct screen_file *file,
                                           const struct line *line) {
	return find_key(file, line->key);
}

static const char *base_name(const struct part *part) {
	return strrchr(part->path, '/') + 1;
}

static char *locate(const struct line *line, const char *message) {
	return line->number ? text_format("%s:%lu: %s", line->part->name, line->number, message)
	                    : text_format("%s: %s", line->part->name, message);
}

void line_report(const struct line *line, const char *message) {
	char *located = locate(line, message);
	report(STATUS_REFUSED, "%s", located);
	free(located);
}

char *line_place(const struct line *line) {
	return text_format("%s line %lu", base_name(line->part), line->number);
}

void screen_file_refuse(struct screen_file *file, const struct line *line, const char *message) {
	const struct line whole = {.part = CONTAINER_OF(file->parts.next, struct part, link)};
	line = line ? line : &whole;
	if (!file->first_mistake) {
		file->first_mistake =
			line->number
				? text_format("%s has a mistake on line %lu", base_name(line->part), line->number)
				: text_format("%s cannot be used", base_name(line->part));
	}
	if (file->mistakes++ < MAX_MISTAKES) {
		char *located = locate(line, message), *earlier = file->messages;
		report(STATUS_REFUSED, "%s", located);
		utf8_make_printable(located);
		file->messages = text_format("%s%s\n", earlier ? earlier : "", located);
		free(earlier);
		free(located);
	}
}

static struct part *add_part(struct screen_file *file, const char *name, const char *path) {
	struct part *part = memory_allocate(sizeof *part);
	*part = (struct part){text_copy(name), text_copy(path), path_find_folder(path)};
	list_append(&file->parts, &part->link);
	return part;
}

static bool read_bytes(struct reader *reader, const char *path, struct buffer *data,
                       struct fault *fault) {
	struct stat status;
	if (stat(path, &status) < 0) {
		return fault_at(fault, 0, "cannot read it: %s", strerror(errno));
	}
	if (!S_ISREG(status.st_mode)) {
		return fault_at(fault, 0, "it is not a regular file");
	}
	if (status.st_size > SCREEN_FILE_MAX_BYTES ||
	    (reader->bytes += status.st_size) > SCREEN_FILE_MAX_BYTES) {
		return fault_at(fault, 0, "it is past the limit of %d MiB", SCREEN_FILE_MAX_BYTES >> 20);
	}
	return input_read_all(path, data, fault) &&
	       (data->length || fault_at(fault, 0, "it is empty; for a blank screen, write a # in it"));
}

static void read_lines(struct reader *reader, const struct part *part, const char *data,
                       size_t bytes);

static bool is_read_already(const struct screen_file *file, const char *path) {
	struct stat wanted, other;
	list_for_each(struct part, part, &file->parts, link) {
		if (stat(path, &wanted) == 0 && stat(part->path, &other) == 0 &&
		    wanted.st_ino == other.st_ino && wanted.st_dev == other.st_dev) {
			return true;
		}
	}
	return false;
}

static bool include(struct reader *reader, const struct part *parent, struct script_line words,
                    struct fault *fault) {
	if (words.count != 2) {
		return fault_at(fault, 0, "include takes one path");
	}
	if (++reader->parts > MAX_PARTS) {
		return fault_at(fault, 0, "this is past the limit of %d included files", MAX_PARTS);
	}
	const char *name = words.words[1];
	char *path = path_join(parent->folder, name);
	struct buffer data = {0};
	struct fault inner;
	bool valid = !is_read_already(reader->file, path) ||
	             fault_at(fault, 0, "%.200s is part of this screen already", name);
	/* One that is missing is a part too, so that its coming is noticed. */
	const struct part *part = valid ? add_part(reader->file, name, path) : NULL;
	valid = valid && (read_bytes(reader, path, &data, &inner) ||
	                  fault_at(fault, 0, "%.200s: %.200s", name, inner.message));
	if (valid) {
		read_lines(reader, part, data.data, data.length);
	}
	buffer_finish(&data);
	free(path);
	return valid;
}

static bool check_limits(struct reader *reader, const struct line *line, struct fault *fault) {
	reader->commands += line_has_setting(line, "exec") + line_has_setting(line, "file") +
	                    line_has_setting(line, "on") + (line->kind == LINE_AT);
	reader->gave_up = true;
	if (reader->commands > SCREEN_FILE_MAX_COMMANDS) {
		return fault_at(fault, 0, "this is past the limit of %d commands, files and at lines",
		                SCREEN_FILE_MAX_COMMANDS);
	}
	if (reader->lines.length / sizeof line == LIMIT_OBJECTS) {
		return fault_at(fault, 0, "this is past the limit of %d lines", LIMIT_OBJECTS);
	}
	reader->gave_up = false;
	return true;
}

/* An `at` or `when` line has the key of what it changes, and any number of them may. */
static bool enter_key(struct screen_file *file, struct line *line, struct fault *fault) {
	if (line->kind == LINE_AT || line->kind == LINE_WHEN || line->kind == LINE_EVERY) {
		return true;
	}
	const struct line *first =
		*(struct line **)memory_check(tsearch(line, &file->by_key, compare_keys));
	if (first == line) {
		return true;
	}
	const char *elsewhere = first->part == line->part ? "" : first->part->name;
	return fault_at(fault, 0,
	                "%s%sline %lu has %s%.128s%s already; a \\ at its end continues a line",
	                elsewhere, *elsewhere ? " " : "", first->number,
	                !first->name ? "this "
	                : first->op  ? "the id \""
	                             : "the name \"",
	                first->name ? first->name : first->op->name, first->name ? "\"" : "");
}

static void add_line(struct reader *reader, const struct part *part, struct script_line words,
                     const char *typed) {
	struct line *line = line_create(part, words.number);
	struct fault fault;
	bool is_include = strcasecmp(words.words[0], "include") == 0;
	bool valid =
		is_include
			? include(reader, part, words, &fault)
			: line_parse(line, words, typed, &fault) &&
				  line_identify(line, reader->file->options->owner, &reader->drawings, &fault) &&
				  check_limits(reader, line, &fault) && enter_key(reader->file, line, &fault);
	if (!valid) {
		screen_file_refuse(reader->file, line, fault.message);
	}
	if (!valid || is_include) {
		line_destroy(line);
		return;
	}
	line->index = reader->lines.length / sizeof line;
	memory_check(buffer_reserve(&reader->lines, sizeof line));
	buffer_append(&reader->lines, &line, sizeof line);
}

static void read_lines(struct reader *reader, const struct part *part, const char *data,
                       size_t bytes) {
	struct script script;
	struct script_line words;
	struct fault fault;
	bool valid = script_init(&script, data, bytes, &fault);
	/* The script takes the quotes out of its text, in place. */
	char *typed = text_copy(valid ? script.text.data : "");
	while (valid && !reader->gave_up && reader->file->mistakes < MAX_MISTAKES &&
	       (valid = script_next(&script, &words, &fault)) && words.count) {
		char *end = typed + (script.at - script.text.data), next = *end;
		*end = '\0';
		add_line(reader, part, words, typed + (words.words[0] - script.text.data));
		*end = next;
	}
	if (!valid) {
		screen_file_refuse(reader->file, &(struct line){.part = part, .number = fault.line},
		                   fault.message);
	}
	free(typed);
	script_finish(&script);
}

static struct reader begin(const struct screen_file_options *options) {
	struct screen_file *file = memory_allocate(sizeof *file);
	file->options = options;
	list_init(&file->parts);
	add_part(file, options->name, options->path);
	return (struct reader){file};
}

static struct screen_file *parse(struct reader *reader, const char *data, size_t bytes) {
	struct screen_file *file = reader->file;
	read_lines(reader, CONTAINER_OF(file->parts.next, struct part, link), data, bytes);
	file->lines = (struct line **)reader->lines.data;
	file->line_count = reader->lines.length / sizeof *file->lines;
	/* A line that was refused may have defined a name, whose uses would be blamed for it. */
	if (!file->mistakes) {
		names_resolve(file);
	}
	if (!file->mistakes) {
		lines_complete(file);
	}
	return file;
}

struct screen_file *screen_file_parse(const struct screen_file_options *options, const char *data,
                                      size_t bytes) {
	struct reader reader = begin(options);
	return parse(&reader, data, bytes);
}

/* No line of a screen file starts with a brace, and a Grafana dashboard does. */
static bool import_dashboard(const struct screen_file_options *options, struct buffer *data,
                             struct fault *fault) {
	size_t start = utf8_bom_bytes(data->data, data->length);
	while (start < data->length && isspace((unsigned char)data->data[start])) {
		start++;
	}
	if (start == data->length || data->data[start] != '{') {
		return (!options->rows && !options->window) ||
		       fault_at(fault, 0, "--rows and --window go with a Grafana dashboard");
	}
	struct buffer text = {0}, notes = {0};
	bool valid = grafana_import(&text, &notes, data->data, data->length,
	                            &(struct import_options){options->rows, options->window}, fault);
	grafana_report_notes(&notes, options->name);
	buffer_finish(&notes);
	buffer_finish(data);
	*data = text;
	return valid;
}

struct screen_file *screen_file_read(const struct screen_file_options *options) {
	struct reader reader = begin(options);
	struct buffer data = {0};
	struct fault fault;
	if (read_bytes(&reader, options->path, &data, &fault) &&
	    import_dashboard(options, &data, &fault)) {
		parse(&reader, data.data, data.length);
	} else {
		screen_file_refuse(reader.file, NULL, fault.message);
	}
	buffer_finish(&data);
	return reader.file;
}

static void keep_line(void *line) {
}

void screen_file_destroy(struct screen_file *file) {
	if (!file) {
		return;
	}
	tdestroy(file->by_key, keep_line);
	file_for_each_line(line, file) {
		line_destroy(line);
	}
	list_for_each(struct part, part, &file->parts, link) {
		free(part->name);
		free(part->path);
		free(part->folder);
		free(part);
	}
	free(file->lines);
	free(file->definitions.lines);
	free(file->formulas);
	free(file->first_mistake);
	free(file->messages);
	free(file);
}
