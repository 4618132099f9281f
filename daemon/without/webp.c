#include "images/codec.h"
#include "without/without.h"

static bool refuse(struct image *image, struct budget *budget, struct error *error) {
	return error_left_out(error, "data", "WebP pictures", "WITH_WEBP");
}

const struct codec codec_webp = {.probe = refuse};
