#include "images/codec.h"
#include "without/without.h"

static bool refuse(struct image *image, struct budget *budget, struct error *error) {
	return error_left_out(error, "data", "JPEG pictures", "WITH_JPEG");
}

const struct codec codec_jpeg = {.probe = refuse};
