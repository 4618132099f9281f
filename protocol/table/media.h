/* Pictures, QR codes and video. See table.h. */

/* How long a video with no `ttl` may go without a frame before it is stale. */
#define VIDEO_TTL_SECONDS 5

KEYWORDS(filter, FILTER_SMOOTH, FILTER_NEAREST)

FIELD(F_DATA, "data", "A PNG, JPEG, WebP or GIF file", TYPE_BASE64, .flags = FIELD_TRANSIENT,
      .replaces = F_NAME)
FIELD(F_NAME, "name", "A loaded image's name", TYPE_NAME, .flags = FIELD_NAMES_IMAGE)
FIELD(F_FIT, "fit", "How it fills w and h", ONE_OF("contain", "cover", "stretch"), KEYWORD(0))
FIELD(F_FILTER, "filter", "How it is scaled", ONE_OF("smooth", "nearest"), KEYWORD(FILTER_SMOOTH))
FIELD(F_RAW_FORMAT, "format", "Makes data raw pixels, in rows from the top",
      ONE_OF("rgb", "rgba", "gray"))
FIELD(F_RAW_W, "w", "The width of raw pixels", TYPE_INTEGER, RANGE(1, LIMIT_COORDINATE))
FIELD(F_RAW_H, "h", "The height of raw pixels", TYPE_INTEGER, RANGE(1, LIMIT_COORDINATE))
FIELD(F_QR_COLOR, "color", "The paint of the dark modules", TYPE_PAINT, COLOR(0xff000000))
FIELD(F_BUFFER, "buffer", "Shows the frame that this buffer holds; null lets go of all buffers",
      TYPE_INTEGER, RANGE(0, LIMIT_VIDEO_BUFFERS - 1), .flags = FIELD_NEEDS_ID | FIELD_TRANSIENT)
FIELD(F_FRAME_SIZE, "pixels",
      "The w,h of a memfd that is sent with the command, to become that buffer", TYPE_INTEGER,
      RANGE(1, 8192), LIST(2, 2), .flags = FIELD_NEEDS_ID | FIELD_TRANSIENT)
FIELD(F_ENDED, "ended", "Says that it has played to its end, for a page with for=video",
      BOOLEAN(false), .flags = FIELD_NEEDS_ID | FIELD_TRANSIENT)

NODE(OP_IMAGE, image, "A picture, from data or by name",
     "image file=photo.jpg w=100% h=100% fit=cover", TILE_SHAPE,
     .optional = FIELDS(F_DATA, F_NAME, BOX, F_FIT, F_FILTER, F_TILE, F_BUFFER, F_FRAME_SIZE,
                        F_ENDED),
     .payload = F_DATA, .without = FIELDS(F_COLOR))
NODE(OP_QR, qr, "A QR code, in a square w or h wide", "qr x=20 y=20 w=200 text=https://example.org",
     TILE_SHAPE, .required = FIELDS(F_TEXT), .optional = FIELDS(BOX, F_QR_COLOR, F_TILE),
     .payload = F_TEXT)
NODE(OP_VIDEO, video, "Frames in shared memory; with file=, the CLI plays a file or a URL",
     "video door tile=true label=Door", TILE_SHAPE, .required = FIELDS(F_ID),
     .optional = FIELDS(F_BUFFER, F_FRAME_SIZE, F_ENDED, BOX, F_FIT, F_FILTER, F_TILE),
     .without = FIELDS(F_COLOR))
OP(OP_LOAD, "load", "Keeps an image under a name, for image and for patterns",
   "load name=logo file=photo.jpg", .required = FIELDS(F_NAME),
   .optional = FIELDS(F_DATA, F_RAW_FORMAT, F_RAW_W, F_RAW_H, F_SOURCE), .payload = F_DATA)
OP(OP_UNLOAD, "unload", "Forgets a named image", "unload name=logo", .required = FIELDS(F_NAME))
