#pragma once

/* All that a shape's file draws with. */

#include "render/paint.h"
#include "render/place.h"
#include "render/stroke_and_fill.h"
