#pragma once

/* Past one of these, the answer is a `limit` error that names it. */
#define LIMIT_LINE_BYTES (32 << 20)
#define LIMIT_NESTING 16
#define LIMIT_JSON_VALUES 1000000
#define LIMIT_COORDINATE 1000000
#define LIMIT_POINTS 100000
#define LIMIT_TEXT_BYTES (64 << 10)
#define LIMIT_NAME_BYTES 128
#define LIMIT_STOPS 64
#define LIMIT_DASHES 64
#define LIMIT_SERIES 256
#define LIMIT_NAMES 1000 /* Of bars, or of a pie. */
#define LIMIT_CELLS 64
#define LIMIT_MAPPINGS 256
#define LIMIT_OPTIONS 32
#define LIMIT_DIGITS 16
#define LIMIT_VIDEO_BUFFERS 4
#define LIMIT_OVERLAYS 32 /* Dialogs that wait, and as many toasts. */
#define LIMIT_IMAGE_PIXELS 108000000
#define LIMIT_OBJECTS 10000
#define LIMIT_GROUP_DEPTH 8
#define LIMIT_HISTORY 10000
#define LIMIT_EPOCH 1e11 /* Seconds since 1970. A larger number is surely in milliseconds. */
#define LIMIT_TREND 60
#define LIMIT_CLIENTS 512
#define LIMIT_SCREENFULS 1000

/* Past this many in one line, `get` answers where a tile is once the line has ended. */
#define LIMIT_NODES_LAID_OUT 100000
