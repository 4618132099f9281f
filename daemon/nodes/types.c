#include "nodes/types.h"

/* Each op that draws, with the table that its own file defines. */
#define NODE_TYPES(X)           \
	X(OP_FILL, fill_type)       \
	X(OP_CLEAR, clear_type)     \
	X(OP_FLOOD, flood_type)     \
	X(OP_PIXEL, pixel_type)     \
	X(OP_RECT, rect_type)       \
	X(OP_CIRCLE, circle_type)   \
	X(OP_ELLIPSE, ellipse_type) \
	X(OP_ARC, arc_type)         \
	X(OP_LINE, line_type)       \
	X(OP_POLYGON, polygon_type) \
	X(OP_PATH, path_type)       \
	X(OP_MESH, mesh_type)       \
	X(OP_TEXT, text_type)       \
	X(OP_IMAGE, image_type)     \
	X(OP_QR, qr_type)           \
	X(OP_ICON, icon_type)       \
	X(OP_VIDEO, video_type)     \
	X(OP_STAT, stat_type)       \
	X(OP_BAR, bar_type)         \
	X(OP_GAUGE, gauge_type)     \
	X(OP_CHART, chart_type)     \
	X(OP_LOG, log_type)         \
	X(OP_TABLE, table_type)     \
	X(OP_STATUS, status_type)   \
	X(OP_CLOCK, clock_type)     \
	X(OP_BUTTON, button_type)   \
	X(OP_TOGGLE, toggle_type)   \
	X(OP_SLIDER, slider_type)   \
	X(OP_STEPPER, stepper_type) \
	X(OP_CHOICE, choice_type)   \
	X(OP_TABS, tabs_type)       \
	X(OP_ASK, ask_type)         \
	X(OP_TOAST, toast_type)     \
	X(OP_GROUP, group_type)

#define DECLARE(op, type) extern const struct node_type type;
#define LIST(op, type) [op] = &(type),

NODE_TYPES(DECLARE)

const struct node_type *node_type_of(enum op_id op) {
	static const struct node_type *const types[OP_COUNT] = {NODE_TYPES(LIST)};
	return types[op];
}
