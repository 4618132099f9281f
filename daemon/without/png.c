#include "images/codec.h"
#include "images/png_encoder.h"
#include "without/without.h"

static bool refuse(struct image *image, struct budget *budget, struct error *error) {
	return error_left_out(error, "data", "PNG pictures", "WITH_PNG");
}

const struct codec codec_png = {.probe = refuse};

struct png_encoder *png_encoder_create(struct budget *budget, struct buffer *out, int width,
                                       int height, struct error *error) {
	error_left_out(error, "format", "PNG, so a screenshot needs format=rgb", "WITH_PNG");
	return NULL;
}

void png_encoder_destroy(struct png_encoder *encoder) {
}

bool png_encoder_add_row(struct png_encoder *encoder, const uint8_t *row) {
	return false;
}
