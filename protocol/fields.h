#pragma once

#include "protocol/value.h"

/* Several fields can share a name, where its type or its default differs from op to op. */
enum field_id {
	FIELD_NONE,
	F_SEQ,

	F_COLOR,
	F_STROKE,
	F_THICKNESS,
	F_CAP,
	F_JOIN,
	F_DASH,
	F_OPACITY,
	F_AA,
	F_TRANSFORM,
	F_ORIGIN,
	F_CLIP,

	F_X,
	F_Y,
	F_W,
	F_H,
	F_R,
	F_RX,
	F_RY,
	F_RADIUS,
	F_FEATHER,
	F_FALLOFF,
	F_START,
	F_END,
	F_PIE,
	F_POINTS,
	F_RULE,
	F_SNAP,
	F_D,
	F_PATH_RULE,
	F_VIEWBOX,
	F_TOLERANCE,
	F_CONNECT,
	F_CLEAR_COLOR,
	F_POLYGONS,
	F_WIREFRAME,
	F_MESH_ORIGIN,
	F_MESH_COLOR,
	F_VERTICES,

	F_TEXT,
	F_SIZE,
	F_FONT,
	F_WEIGHT,
	F_ALIGN,
	F_VALIGN,
	F_OVERFLOW,
	F_ITALIC,
	F_SHADOW,
	F_MARKUP,
	F_DATA,
	F_NAME,
	F_FIT,
	F_FILTER,
	F_RAW_FORMAT,
	F_RAW_W,
	F_RAW_H,
	F_QR_COLOR,
	F_ICON_NAME,
	F_BUFFER,
	F_FRAME_SIZE,

	F_FROM,
	F_TO,
	F_CENTER,
	F_ANGLE,
	F_STOPS,
	F_EXTEND,
	F_IMAGE,
	F_ANCHOR,

	F_ID,
	F_Z,
	F_VISIBLE,
	F_PAGE,
	F_TTL,
	F_EXPIRE,
	F_AGE,
	F_ANIMATE,
	F_SPIN,
	F_GROUP,
	F_OWNER,
	F_NOTE,

	F_LABEL,
	F_ICON,
	F_ICON_COLOR,
	F_UNIT,
	F_MIN,
	F_MAX,
	F_WARN,
	F_CRIT,
	F_DECIMALS,
	F_SI,
	F_AS,
	F_MAP,
	F_RATE,
	F_WIDGET_COLOR,
	F_ORDER,
	F_SPAN,
	F_GROW,
	F_PLATE,
	F_TILE,
	F_LAYOUT,
	F_WIDGET_SIZE,
	F_WIDGET_WEIGHT,
	F_WIDGET_ALIGN,
	F_WORD,
	F_LEVEL,
	F_SAMPLE,
	F_SAMPLES,
	F_LINE,
	F_LINES,
	F_STYLE,
	F_SERIES,
	F_HISTORY,
	F_INTERVAL,
	F_TIMES,
	F_WINDOW,
	F_STACK,
	F_SERIES_COLORS,
	F_ROWS,
	F_HEADINGS,
	F_ROW_COLORS,
	F_HEADER,
	F_COLUMN,
	F_COLUMN_BAR,
	F_COLUMN_WRAP,
	F_COLUMN_ALIGN,
	F_COLUMN_COLOR,
	F_TREND,
	F_RECENT,
	F_STATES,
	F_STATE_NAME,
	F_STATE,
	F_MAP_VALUE,
	F_MAP_TEXT,
	F_LOOK,
	F_TIME_FORMAT,
	F_DATE_FORMAT,
	F_TIMEZONE,

	F_SWITCH,
	F_LOWEST,
	F_HIGHEST,
	F_STEP,
	F_OPTIONS,
	F_PAGES,
	F_ICONS,
	F_SHOW,
	F_INPUT,
	F_DIGITS,
	F_TIMEOUT,
	F_TOAST_TTL,
	F_PART,
	F_DRAG_TO,
	F_HOLD,

	F_THEME,
	F_THEME_BACKGROUND,
	F_THEME_TILE,
	F_THEME_TEXT,
	F_THEME_MUTED,
	F_THEME_TRACK,
	F_THEME_ACCENT,
	F_THEME_WARN,
	F_THEME_CRIT,
	F_LOCALE,
	F_THEME_SIZE,
	F_AREA,
	F_COLUMNS,

	F_MATCH,
	F_IMAGES,
	F_CYCLE,
	F_SWIPE,
	F_SHOT_FORMAT,
	F_SCALE,
	F_PANEL,
	F_SCREEN,
	F_POWER,
	F_BRIGHTNESS,
	F_IDLE,
	F_EVENTS,
	F_KEEP,
	F_WARNINGS,
	F_BY,
	F_WALL,

	FIELD_COUNT
};

/* What a field takes, and after the colon, what the record then holds. */
enum field_type {
	TYPE_BOOLEAN,
	TYPE_NUMBER,
	TYPE_INTEGER,
	TYPE_LENGTH, /* NUMBER or PERCENT */
	TYPE_DURATION,
	TYPE_ANGLE,
	TYPE_KEYWORD,
	TYPE_WEIGHT,  /* 1 to 1000, or a name such as bold: NUMBER */
	TYPE_TEXT,    /* Up to LIMIT_TEXT_BYTES */
	TYPE_NAME,    /* Not empty, and up to LIMIT_NAME_BYTES: TEXT */
	TYPE_SEQ,     /* TEXT or NUMBER */
	TYPE_BASE64,  /* BYTES */
	TYPE_PATH,    /* TEXT */
	TYPE_COLOR,   /* COLOR or NO_PAINT */
	TYPE_PAINT,   /* Those, TEXT for a CSS gradient, or a RECORD */
	TYPE_STOP,    /* COLOR, or a LIST of a NUMBER and a COLOR */
	TYPE_POINT,   /* A LIST of two lengths */
	TYPE_VERTEX,  /* A LIST of three lengths */
	TYPE_FACE,    /* RECORD */
	TYPE_READING, /* NUMBER, PERCENT, MISSING, or TEXT for infinity or a number with a unit */
	TYPE_SAMPLE,  /* A LIST of readings, one for each series */
	TYPE_CELL,    /* TEXT as it was given, NUMBER, or MISSING for null */
	TYPE_ROW,     /* A LIST of cells */
	TYPE_LOOK,    /* KEYWORD or COLOR */
	TYPE_MAPPING, /* RECORD */
	TYPE_COLUMNS, /* A LIST in which each TEXT heading is followed by a RECORD, or by DEFAULT */
	TYPE_COUNT
};

/* What a length's percentage is of. In lists, x and y take turns. */
enum axis {
	AXIS_SHORTER,
	AXIS_X,
	AXIS_Y,
};

/* How an update of an object treats a field. */
enum field_flags {
	FIELD_NEEDS_ID = 1 << 0,    /* It means nothing on the canvas. */
	FIELD_TRANSIENT = 1 << 1,   /* It acts once, and the object's record does not keep it. */
	FIELD_RENEWS = 1 << 2,      /* It brings a new value, so the object's ttl starts again. */
	FIELD_ANNOTATES = 1 << 3,   /* It is about the object, so by itself it renews nothing. */
	FIELD_LAYOUT = 1 << 4,      /* A change to it can move, restack, show or hide nodes. */
	FIELD_JUMPS = 1 << 5,       /* `animate` never eases it. */
	FIELD_BOX = 1 << 6,         /* It is a side or a corner of a widget's or a tile's box. */
	FIELD_NAMES_IMAGE = 1 << 7, /* It is the name of a loaded image. */
};

struct field {
	const char *name, *help;
	enum field_type type;
	enum axis axis;
	double min, max;               /* The range, when max is above min. */
	bool positive;                 /* 0 is refused too. */
	const char *const *keywords;   /* NULL-terminated. */
	uint32_t min_items, max_items; /* With max_items, the field is a LIST of `type`. */
	struct value initial;          /* The default, unless it is VALUE_DEFAULT: then `help` tells. */
	unsigned flags;
	enum field_id replaces; /* An update that gives this field clears that one. */
};

extern const struct field fields[FIELD_COUNT];

/* A type as the manual calls it, such as "length". */
const char *field_type_name(enum field_type type);

/* Keywords, in the order of their lists. The other lists follow enums in raster/, text/ and
 * images/. */
enum origin {
	ORIGIN_TOP_LEFT,
	ORIGIN_BOTTOM_LEFT,
	ORIGIN_CENTER
};
enum connect {
	CONNECT_4,
	CONNECT_8
};
enum filter {
	FILTER_SMOOTH,
	FILTER_NEAREST
};
enum expire {
	EXPIRE_STALE,
	EXPIRE_REMOVE
};
enum format_as {
	AS_NUMBER,
	AS_TEXT,
	AS_BYTES,
	AS_DURATION,
	AS_PERCENT,
	AS_AGO
};
enum look {
	LOOK_OK,
	LOOK_WARN,
	LOOK_CRIT,
	LOOK_OFF
};
enum layout {
	LAYOUT_GRID,
	LAYOUT_ROW,
	LAYOUT_COLUMN
};
enum chart_style {
	CHART_LINE,
	CHART_AREA,
	CHART_BARS
};
enum theme_name {
	THEME_DARK,
	THEME_LIGHT,
	THEME_MONO,
	THEME_PAPER,
	THEME_GLASS
};
enum shot_format {
	SHOT_PNG,
	SHOT_RGB
};
enum event_kind {
	EVENT_TAP,
	EVENT_DOWN,
	EVENT_MOVE,
	EVENT_UP,
	EVENT_KEY,
	EVENT_STALE,
	EVENT_DISPLAY,
	EVENT_WAKE,
	EVENT_CHANGE
};
enum dialog_input {
	DIALOG_PIN,
	DIALOG_NUMBER
};
