#include "client/media/mesh.h"

#include <stdio.h>
#include <string.h>

#include "client/command/input.h"
#include "protocol/limits.h"
#include "protocol/number.h"
#include "protocol/words.h"

#define SPACE " \t\n\v\f"
#define LARGEST_LABEL 999999999

struct reader {
	const char *text, *at;
	const char *word; /* The latest one, or the last one once the text has ended. */
	struct fault *fault;
};

static bool expected(const struct reader *reader, const char *what) {
	unsigned long line = input_line_at(reader->text, reader->word);
	if (!*words_skip_space(reader->at)) {
		return fault_at(reader->fault, line, "expected %s, but the file ends", what);
	}
	return fault_at(reader->fault, line, "expected %s, got \"%.*s\"%s", what,
	                (int)MIN(strcspn(reader->word, SPACE), 40), reader->word,
	                number_has_decimal_comma(reader->word)
	                    ? ": write a decimal point, and part numbers by white space"
	                    : "");
}

/* Looks at the next word. Returns its end if it is a number, or else NULL. */
static const char *peek_number(struct reader *reader, double *number) {
	const char *end = words_skip_space(reader->at);
	reader->word = *end ? end : reader->word;
	return number_scan(&end, number) && (!*end || strchr(SPACE, *end)) ? end : NULL;
}

static bool read_whole(struct reader *reader, long least, long most, long *whole) {
	double number;
	const char *end = peek_number(reader, &number);
	if (!end || number < least || number > most || number != (long)number) {
		return false;
	}
	*whole = (long)number;
	reader->at = end;
	return true;
}

static bool read_vertex(struct reader *reader, struct mesh *mesh, long vertex, long polygon) {
	double xyz[3];
	for (int axis = 0; axis < 3; axis++) {
		const char *end = peek_number(reader, &xyz[axis]);
		if (!end) {
			char what[96];
			snprintf(what, sizeof what, "%c of vertex %ld of polygon %ld", "xyz"[axis], vertex,
			         polygon);
			return expected(reader, what);
		}
		reader->at = end;
	}
	buffer_append(&mesh->vertices, &(struct mesh_vertex){xyz[0], xyz[1], xyz[2]},
	              sizeof(struct mesh_vertex));
	return true;
}

static bool read_polygon(struct reader *reader, struct mesh *mesh, long ordinal, long total) {
	struct mesh_polygon polygon = {.first_vertex =
	                                   mesh->vertices.length / sizeof(struct mesh_vertex)};
	char what[128];
	if (!read_whole(reader, 0, LARGEST_LABEL, &polygon.number)) {
		snprintf(what, sizeof what, "the number of polygon %ld of %ld", ordinal, total);
		return expected(reader, what);
	}
	long count;
	if (!read_whole(reader, 1, LIMIT_POINTS, &count)) {
		snprintf(what, sizeof what, "the vertex count of polygon %ld, from 1 to %d", polygon.number,
		         LIMIT_POINTS);
		return expected(reader, what);
	}
	for (long vertex = 1; vertex <= count; vertex++) {
		if (!read_vertex(reader, mesh, vertex, polygon.number)) {
			return false;
		}
	}
	polygon.vertex_count = count;
	buffer_append(&mesh->polygons, &polygon, sizeof polygon);
	return true;
}

static bool read_polygons(struct reader *reader, struct mesh *mesh) {
	char what[128];
	long total;
	if (!read_whole(reader, 0, LIMIT_POINTS, &total)) {
		snprintf(what, sizeof what, "the count of polygons, from 0 to %d", LIMIT_POINTS);
		return expected(reader, what);
	}
	for (long ordinal = 1; ordinal <= total; ordinal++) {
		if (!read_polygon(reader, mesh, ordinal, total)) {
			return false;
		}
	}
	if (*(reader->word = words_skip_space(reader->at))) {
		snprintf(what, sizeof what, "the end of the file, whose count of polygons is %ld", total);
		return expected(reader, what);
	}
	return (!mesh->polygons.failed && !mesh->vertices.failed) || fault_no_memory(reader->fault);
}

bool mesh_read(struct mesh *mesh, const char *data, size_t bytes, struct fault *fault) {
	*mesh = (struct mesh){0};
	struct buffer text = {0};
	bool valid = input_as_text(&text, data, bytes, fault) &&
	             read_polygons(&(struct reader){text.data, text.data, text.data, fault}, mesh);
	buffer_finish(&text);
	return valid;
}

void mesh_finish(struct mesh *mesh) {
	buffer_finish(&mesh->polygons);
	buffer_finish(&mesh->vertices);
}

static const struct mesh_polygon *polygon_at(const struct mesh *mesh, size_t index) {
	return (const struct mesh_polygon *)mesh->polygons.data + index;
}

static const struct mesh_vertex *vertices_of(const struct mesh *mesh, size_t index) {
	return (const struct mesh_vertex *)mesh->vertices.data + polygon_at(mesh, index)->first_vertex;
}

void mesh_print_polygon(const struct mesh *mesh, size_t index) {
	const struct mesh_polygon *polygon = polygon_at(mesh, index);
	printf("polygon %ld (%zu of %zu):\n", polygon->number, index + 1, mesh_count(mesh));
	const struct mesh_vertex *vertex = vertices_of(mesh, index);
	for (size_t left = polygon->vertex_count; left; left--, vertex++) {
		printf("  %.15g %.15g %.15g\n", vertex->x, vertex->y, vertex->z);
	}
}
