#include "text/icon.h"
#include "without/without.h"

/* A caller takes NULL for a lack of memory, so there has to be something to point at. */
struct fonts {
	char unused;
};

struct fonts *fonts_create(struct budget *budget) {
	static const struct fonts none;
	return (struct fonts *)&none;
}

void fonts_destroy(struct fonts *fonts) {
}

bool fonts_check(struct fonts *fonts, struct error *error) {
	return error_left_out(error, NULL, "text, which widgets need too", "WITH_TEXT");
}

const struct text_layout *text_layout_get(struct fonts *fonts, const struct text_style *style,
                                          const struct text_box *box, const char *text,
                                          struct error *error) {
	fonts_check(fonts, error);
	return NULL;
}

void text_layout_unref(const struct text_layout *layout) {
}

bool text_layout_draw(struct drawing *drawing, const struct pen *pen,
                      const struct text_layout *layout, struct point anchor,
                      const struct text_effects *effects) {
	return true;
}

struct font_metrics label_metrics(struct fonts *fonts, const struct text_style *style) {
	return (struct font_metrics){0};
}

double label_width(struct fonts *fonts, const struct text_style *style, const char *text) {
	return 0;
}

double label_draw(struct drawing *drawing, const struct pen *pen, struct fonts *fonts,
                  const struct label *label, struct point at) {
	return 0;
}

bool text_can_wrap(struct fonts *fonts, const char *text) {
	return false;
}

bool icon_check(struct fonts *fonts, const char *name, const char *field, struct error *error) {
	return fonts_check(fonts, error);
}

void icon_draw(struct drawing *drawing, const struct pen *pen, struct fonts *fonts,
               const char *name, struct rect box) {
}
