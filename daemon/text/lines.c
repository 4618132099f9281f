#include "text/lines.h"

/* Absorbs rounding in sums of advances, so that a text fits the width it was measured at. */
#define TOLERANCE 0.001

static void drop_last(struct line *line, const struct glyph_run *run) {
	line->width -= run->advances[--line->end];
}

static void drop_spaces(struct line *line, const struct glyph_run *run) {
	while (line->end > line->first && run->glyphs[line->end - 1].space) {
		drop_last(line, run);
	}
}

/* A list item's marker hangs in the indent. A narrow box is indented by half its width at most. */
static double indent_at(const struct glyph_run *run, size_t first, double width) {
	if (first == run->count) {
		return 0;
	}
	double indent = fmin(run->spans[run->glyphs[first].span].indent_em * run->size, width / 2);
	for (size_t i = first; i < run->count && indent > 0 && !run->glyphs[i].line_break &&
	                       run->spans[run->glyphs[i].span].flags & SPAN_MARKER;
	     i++) {
		indent -= run->advances[i];
	}
	return fmax(indent, 0);
}

struct line line_take(const struct glyph_run *run, size_t first, double width) {
	double indent = indent_at(run, first, width);
	struct line line = {first, first, .width = indent, .indent = indent}, at_word = line,
				at_cluster = line;
	for (; line.end < run->count && !run->glyphs[line.end].line_break; line.end++) {
		const struct shaped_glyph *glyph = &run->glyphs[line.end];
		if (glyph->starts_cluster) {
			at_cluster = line;
			at_word = glyph->may_start_line ? line : at_word;
		}
		line.width += run->advances[line.end];
		/* Spaces may hang past the edge, and every line takes at least one cluster. */
		if (line.width > width + TOLERANCE && !glyph->space && at_cluster.end > first) {
			line = at_word.end > first ? at_word : at_cluster;
			line.splits_word = at_word.end == first;
			line.next = line.end;
			drop_spaces(&line, run);
			return line;
		}
	}
	/* A line break ends a line. At the end of the text, it does not start another. */
	line.next = line.end + 1 < run->count ? line.end + 1 : run->count + 1;
	if (line.width > width + TOLERANCE) {
		drop_spaces(&line, run);
	}
	return line;
}

void line_truncate(struct line *line, const struct glyph_run *run, double width) {
	while (line->end > line->first && line->width > width + TOLERANCE) {
		do {
			drop_last(line, run);
		} while (line->end > line->first && !run->glyphs[line->end].starts_cluster);
	}
	drop_spaces(line, run);
}

static void reverse(uint32_t *order, size_t first, size_t end) {
	for (; first + 1 < end; first++, end--) {
		uint32_t swapped = order[first];
		order[first] = order[end - 1];
		order[end - 1] = swapped;
	}
}

/* Rule L2 of Unicode's bidirectional algorithm, on glyphs. */
void line_order(const struct line *line, const struct glyph_run *run, uint32_t *order) {
	size_t count = line->end - line->first;
	int highest = 0;
	for (size_t i = 0; i < count; i++) {
		order[i] = line->first + i;
		highest = MAX(highest, run->glyphs[order[i]].level);
	}
	for (int level = highest; level > 0; level--) {
		for (size_t first = 0, end = 0; first < count; first = ++end) {
			while (end < count && run->glyphs[order[end]].level >= level) {
				end++;
			}
			reverse(order, first, end);
		}
	}
}
