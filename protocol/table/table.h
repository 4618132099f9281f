/*
 * The table of ops and fields, in a file for each family. Whoever includes this first defines the
 * macros for the entries that it wants, and the other entries expand to nothing.
 *
 *   FIELD(ID, ...)       A struct field. Several can share a name, where its type or its default
 *                        differs from op to op.
 *   KEYWORDS(NAME, ...)  An enum in the order of a field's keywords. The keywords that have none
 *                        follow enums in the daemon's raster/, text/ and images/.
 *   SHARED(FLAGS, ...)   Fields that an op has if it has all of those flags.
 *   OP(ID, ...)          A struct op.
 *   NODE(ID, NAME, ...)  An op that draws. The daemon defines a struct node_type NAME_type for it.
 *   PART(ID, ...)        A JSON object inside a command, which is described and checked like an op.
 */

#ifndef FIELD
#define FIELD(...)
#endif
#ifndef KEYWORDS
#define KEYWORDS(...)
#endif
#ifndef SHARED
#define SHARED(...)
#endif
#ifndef OP
#define OP(...)
#endif
#ifndef NODE
#define NODE(id, name, ...) OP(id, #name, __VA_ARGS__)
#endif
#ifndef PART
#define PART(...)
#endif

/* Help and the reference list the ops in this order. */
// clang-format off
#include "protocol/table/shapes.h"
#include "protocol/table/text.h"
#include "protocol/table/media.h"
#include "protocol/table/values.h"
#include "protocol/table/tiles.h"
#include "protocol/table/charts.h"
#include "protocol/table/dates.h"
#include "protocol/table/controls.h"
#include "protocol/table/objects.h"
#include "protocol/table/pages.h"
#include "protocol/table/theme.h"
#include "protocol/table/session.h"
#include "protocol/table/display.h"
// clang-format on

#undef FIELD
#undef KEYWORDS
#undef SHARED
#undef OP
#undef NODE
#undef PART
