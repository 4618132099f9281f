/* format=feed: RSS, RDF and Atom as a row for each item, the newest first. */

#include <expat.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "client/data/parser.h"
#include "client/data/times.h"
#include "client/runner/base/memory.h"
#include "client/runner/formats/civil.h"
#include "client/runner/formats/feed_text.h"
#include "client/runner/formats/feed_time.h"
#include "client/runner/formats/html.h"
#include "protocol/limits.h"

#define MOST_TITLE_BYTES 500
#define MOST_SUMMARY_BYTES 1000
#define MOST_LINK_BYTES 4000
#define MAX_DEPTH 200

enum item_part {
	ITEM_TIME,
	ITEM_TITLE,
	ITEM_SUMMARY,
	ITEM_LINK,
	ITEM_PART_COUNT,
};

/*
 * The elements of an item, of which an earlier one goes before a later one. They are known by the
 * prefixes that all feeds use, since many feeds forget to declare them.
 */
static const struct element {
	const char *name;
	enum item_part part;
} elements[] = {
	{"pubDate", ITEM_TIME},
	{"published", ITEM_TIME},
	{"issued", ITEM_TIME},
	{"dc:date", ITEM_TIME},
	{"updated", ITEM_TIME},
	{"modified", ITEM_TIME},
	{"atom:updated", ITEM_TIME},
	{"a10:updated", ITEM_TIME},
	{"title", ITEM_TITLE},
	{"dc:title", ITEM_TITLE},
	{"description", ITEM_SUMMARY},
	{"summary", ITEM_SUMMARY},
	{"content:encoded", ITEM_SUMMARY},
	{"content", ITEM_SUMMARY},
	{"dc:description", ITEM_SUMMARY},
	{"link", ITEM_LINK},
	{"guid", ITEM_LINK},
};

struct item {
	char *texts[ITEM_PART_COUNT];
	const struct element *sources[ITEM_PART_COUNT];
	double time; /* -INFINITY if it has none. */
	size_t place;
};

struct reader {
	XML_Parser parser;
	int depth, item_depth, field_depth,
		hidden_depth; /* Each but the first is 0 outside its element. */
	char prefix[32];  /* That of the root, if the feed is Atom with one. */
	bool is_feed, is_atom, in_channel, has_ended;
	const struct element *field; /* NULL for the feed's own title. */
	bool field_is_html;
	struct buffer text;
	char *title;
	struct item item;
	struct item *items;
	size_t count;
};

static const char *attribute(const char **attributes, const char *name) {
	for (; *attributes; attributes += 2) {
		if (strcasecmp(*attributes, name) == 0) {
			return attributes[1];
		}
	}
	return NULL;
}

static void item_finish(struct item *item) {
	for (int part = 0; part < ITEM_PART_COUNT; part++) {
		free(item->texts[part]);
	}
	*item = (struct item){.time = -INFINITY};
}

static void take_text(struct item *item, const struct element *element, const char *text,
                      bool is_html) {
	enum item_part part = element->part;
	if (item->sources[part] && item->sources[part] <= element) {
		return;
	}
	char *plain = html_plain_text(text, is_html && (part == ITEM_TITLE || part == ITEM_SUMMARY),
	                              part == ITEM_LINK    ? MOST_LINK_BYTES
	                              : part == ITEM_TITLE ? MOST_TITLE_BYTES
	                                                   : MOST_SUMMARY_BYTES);
	double time = item->time;
	bool is_usable = part == ITEM_TIME
	                     ? feed_time_parse(plain, &time)
	                     : *plain && (strcmp(element->name, "guid") != 0 || strstr(plain, "://"));
	if (!is_usable) {
		free(plain);
		return;
	}
	free(item->texts[part]);
	item->texts[part] = plain;
	item->sources[part] = element;
	item->time = time;
}

/* RSS has no way to tell, and its text is mostly HTML. */
static void start_field(struct reader *reader, const struct element *element,
                        const char **attributes) {
	const char *type = attribute(attributes, "type") ?: "";
	reader->field = element;
	reader->field_depth = reader->depth;
	reader->field_is_html = !reader->is_atom || (strstr(type, "html") && !strstr(type, "xhtml"));
	buffer_truncate(&reader->text, 0);
}

static void start_in_item(struct reader *reader, const char *name, const char **attributes) {
	const struct element *element = elements;
	while (element < elements + ARRAY_LENGTH(elements) && strcasecmp(element->name, name) != 0) {
		element++;
	}
	const char *address = attribute(attributes, "href"), *relation = attribute(attributes, "rel");
	const char *is_link = attribute(attributes, "isPermaLink");
	if (element == elements + ARRAY_LENGTH(elements) ||
	    (is_link && strcasecmp(is_link, "false") == 0)) {
		return;
	}
	if (element->part != ITEM_LINK || !address) {
		start_field(reader, element, attributes);
	} else if (!relation || strcmp(relation, "alternate") == 0) {
		take_text(&reader->item, element, address, false);
	}
}

static void start_root(struct reader *reader, const char *name) {
	const char *colon = strchr(name, ':'), *local = colon ? colon + 1 : name;
	reader->is_atom = strcmp(local, "feed") == 0;
	reader->is_feed =
		reader->is_atom || strcasecmp(local, "rss") == 0 || strcasecmp(local, "rdf") == 0;
	if (reader->is_atom && (size_t)(local - name) < sizeof reader->prefix) {
		memcpy(reader->prefix, name, local - name);
	}
}

/* Markup that stands in a field as XML, and not as text. */
static void note_inner_tag(struct reader *reader, const char *name) {
	name = strchr(name, ':') ? strchr(name, ':') + 1 : name;
	buffer_append(&reader->text, " ", html_is_block(name, strlen(name)));
	if (!reader->hidden_depth && (strcmp(name, "script") == 0 || strcmp(name, "style") == 0)) {
		reader->hidden_depth = reader->depth;
	}
}

static void on_start(void *context, const char *name, const char **attributes) {
	struct reader *reader = context;
	size_t prefix = strlen(reader->prefix);
	name += strncmp(name, reader->prefix, prefix) == 0 ? prefix : 0;
	if (++reader->depth == 1) {
		start_root(reader, name);
	} else if (reader->field_depth) {
		note_inner_tag(reader, name);
	} else if (reader->item_depth) {
		if (reader->depth == reader->item_depth + 1) {
			start_in_item(reader, name, attributes);
		}
	} else if (strcasecmp(name, reader->is_atom ? "entry" : "item") == 0) {
		reader->item_depth = reader->depth;
	} else if (reader->depth == 2 && !reader->is_atom) {
		reader->in_channel = strcasecmp(name, "channel") == 0;
	} else if (strcasecmp(name, "title") == 0 &&
	           (reader->is_atom ? reader->depth == 2 : reader->depth == 3 && reader->in_channel)) {
		start_field(reader, NULL, attributes);
	}
	if (!reader->is_feed || reader->depth > MAX_DEPTH) {
		XML_StopParser(reader->parser, XML_FALSE);
	}
}

static void on_text(void *context, const char *text, int length) {
	struct reader *reader = context;
	buffer_append(&reader->text, text, reader->field_depth && !reader->hidden_depth ? length : 0);
}

static void end_field(struct reader *reader) {
	buffer_append(&reader->text, "", 1);
	const char *text = memory_check(reader->text.failed ? NULL : reader->text.data);
	if (reader->field) {
		take_text(&reader->item, reader->field, text, reader->field_is_html);
	} else if (!reader->title) {
		reader->title = html_plain_text(text, reader->field_is_html, MOST_TITLE_BYTES);
	}
	reader->field_depth = 0;
}

static void end_item(struct reader *reader) {
	struct item *item = &reader->item;
	/* Short posts have no title, and a headline needs one. */
	if (!item->texts[ITEM_TITLE] && item->texts[ITEM_SUMMARY]) {
		item->texts[ITEM_TITLE] =
			html_plain_text(item->texts[ITEM_SUMMARY], false, MOST_TITLE_BYTES);
	}
	if (reader->count < LIMIT_HISTORY && (item->texts[ITEM_TITLE] || item->texts[ITEM_LINK])) {
		if (reader->count % 64 == 0) {
			reader->items =
				memory_check(reallocarray(reader->items, reader->count + 64, sizeof *item));
		}
		item->place = reader->count;
		reader->items[reader->count++] = *item;
		*item = (struct item){0};
	}
	item_finish(item);
	reader->item_depth = 0;
}

static void on_end(void *context, const char *name) {
	struct reader *reader = context;
	if (reader->depth == reader->field_depth) {
		end_field(reader);
	} else if (reader->field_depth) {
		note_inner_tag(reader, name);
		reader->hidden_depth = reader->hidden_depth == reader->depth ? 0 : reader->hidden_depth;
	} else if (reader->depth == reader->item_depth) {
		end_item(reader);
	}
	reader->has_ended = --reader->depth == 0;
}

static int compare_items(const void *left, const void *right) {
	const struct item *a = left, *b = right;
	return a->time != b->time ? (a->time < b->time) - (a->time > b->time)
	                          : (a->place > b->place) - (a->place < b->place);
}

/* A date with no time of day stays a date, which no zone shifts. */
static cJSON *make_time(const struct item *item) {
	if (!item->texts[ITEM_TIME]) {
		return cJSON_CreateNull();
	}
	char text[CIVIL_TEXT_BYTES];
	struct tm local;
	int64_t instant = (int64_t)item->time;
	int offset = localtime_r(&(time_t){(time_t)instant}, &local) ? (int)local.tm_gmtoff : 0;
	return cJSON_CreateString(strchr(item->texts[ITEM_TIME], ':')
	                              ? civil_format_instant(text, instant, offset)
	                              : civil_format_day(text, civil_day_of(instant + offset)));
}

static cJSON *make_rows(struct reader *reader) {
	cJSON *rows = memory_check(cJSON_CreateArray());
	if (reader->count) {
		qsort(reader->items, reader->count, sizeof *reader->items, compare_items);
	}
	for (size_t i = 0; i < reader->count; i++) {
		char *const *texts = reader->items[i].texts;
		cJSON *row = memory_check(cJSON_CreateObject());
		json_set(row, "time", make_time(&reader->items[i]));
		json_set_string(row, "title", texts[ITEM_TITLE] ?: "");
		json_set_string(row, "summary", texts[ITEM_SUMMARY] ?: "");
		json_set_string(row, "link", texts[ITEM_LINK] ?: "");
		json_set_string(row, "feed", reader->title ?: "");
		cJSON_AddItemToArray(rows, row);
	}
	return rows;
}

static unsigned long current_line(XML_Parser parser) {
/* New releases of expat prefer a function for 64 bits, which the older ones lack. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
	return XML_GetCurrentLineNumber(parser);
#pragma GCC diagnostic pop
}

/* What a server adds after the feed's end does no harm. After any other fault, the rest is lost. */
static bool read_items(struct reader *reader, const struct data_request *request,
                       const struct buffer *text, struct fault *fault) {
	XML_Parser parser = reader->parser = memory_check(XML_ParserCreate("UTF-8"));
	XML_SetUserData(parser, reader);
	XML_SetElementHandler(parser, on_start, on_end);
	XML_SetCharacterDataHandler(parser, on_text);
	XML_Parse(parser, text->data, (int)text->length, XML_TRUE);
	unsigned long line = current_line(parser);
	const char *error = XML_ErrorString(XML_GetErrorCode(parser));
	XML_ParserFree(parser);
	if (!reader->is_feed) {
		return fault_at(fault, 0, "not a feed: it is neither RSS nor Atom");
	}
	if (!reader->has_ended && !reader->count) {
		return fault_at(fault, line, "not valid XML: %s", error);
	}
	if (!reader->has_ended) {
		data_warn(request,
		          "the items from line %lu on are left out, since the XML is not valid: %s", line,
		          error);
	}
	return true;
}

cJSON *feed_parse(const struct data_request *request, const char *bytes, size_t length,
                  struct fault *fault) {
	struct buffer text = {0};
	struct reader reader = {.item.time = -INFINITY};
	struct zone_scope scope = zone_enter(request->options.timezone);
	cJSON *rows = feed_text_prepare(&text, request, bytes, length, fault) &&
	                      read_items(&reader, request, &text, fault)
	                  ? make_rows(&reader)
	                  : NULL;
	zone_leave(&scope);
	for (size_t i = 0; i < reader.count; i++) {
		item_finish(&reader.items[i]);
	}
	item_finish(&reader.item);
	free(reader.items);
	free(reader.title);
	buffer_finish(&reader.text);
	buffer_finish(&text);
	return rows;
}
