#pragma once

#include "raster/palette.h"

#define PALETTE_NAMES "gray4, gray16, bwr, spectra6, acep7, or 2 to 16 colours with commas between"

/* Reads one of those into an empty palette. */
bool palette_parse(struct palette *palette, const char *text);
