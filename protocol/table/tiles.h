/* What all tiles share, groups, and the widgets that show words and rows. See table.h. */

KEYWORDS(layout, LAYOUT_GRID, LAYOUT_ROW, LAYOUT_COLUMN)
KEYWORDS(column_role, ROLE_SECTION, ROLE_UNAVAILABLE, ROLE_AVAILABLE)

FIELD(F_LABEL, "label", "The title (default: a widget's or a group's id)", TYPE_TEXT,
      .flags = FIELD_NEEDS_ID)
FIELD(F_ICON, "icon", "Goes with the label: a Material Icons name, an emoji, or a loaded image",
      TYPE_NAME, .flags = FIELD_NEEDS_ID | FIELD_NAMES_IMAGE)
FIELD(F_ICON_COLOR, "icon_color", "The icon's colour (default: that of the text beside it)",
      TYPE_COLOR, .flags = FIELD_NEEDS_ID)
FIELD(F_WIDGET_COLOR, "color", "The value's paint (default: the theme's)", TYPE_PAINT)
FIELD(F_ORDER, "order", "Tiles sort by this, and then by id, with numbers as numbers", TYPE_NUMBER,
      NUMBER(0), .flags = FIELD_NEEDS_ID | FIELD_LAYOUT)
FIELD(F_SPAN, "span", "A tile's columns,rows (default 1,1)", TYPE_INTEGER, RANGE(1, MAX_COLUMNS),
      LIST(2, 2), .flags = FIELD_NEEDS_ID | FIELD_LAYOUT)
FIELD(F_CELL, "cell", "A tile's column,row from 1, in a grid that has columns", TYPE_INTEGER,
      RANGE(1, 10000), LIST(2, 2), .flags = FIELD_NEEDS_ID | FIELD_LAYOUT)
FIELD(F_GROW, "grow", "A tile's share of a row or column; 0 takes its content's size", TYPE_NUMBER,
      RANGE(0, 1000), NUMBER(1), .flags = FIELD_NEEDS_ID | FIELD_LAYOUT)
FIELD(F_PLATE, "plate", "Whether it has a background (default: a tile has, unless its group has)",
      TYPE_BOOLEAN, .flags = FIELD_NEEDS_ID)
FIELD(F_TILE, "tile", "Makes it a tile, fitted to its room (default: if it has a group)",
      TYPE_BOOLEAN, .flags = FIELD_NEEDS_ID | FIELD_LAYOUT)
FIELD(F_LAYOUT, "layout", "How tiles are arranged", ONE_OF("grid", "row", "column"),
      KEYWORD(LAYOUT_GRID))
FIELD(F_WIDGET_SIZE, "size", "The font size of its contents (default: what suits its room)",
      TYPE_LENGTH, RANGE(0, 10000), .positive = true)
FIELD(F_WIDGET_WEIGHT, "weight", "The font weight of its contents, as for text", TYPE_WEIGHT,
      RANGE(1, 1000))
FIELD(F_WIDGET_ALIGN, "align", "Where its label and contents stand",
      ONE_OF("left", "center", "right"))
FIELD(F_EMPTY, "empty", "What shows for no value or no rows, as TEXT:LOOK (default: No data)",
      TYPE_TEXT)
FIELD(F_PROBLEM, "text", "What is wrong, in a few words", TYPE_TEXT)
FIELD(F_WORD, "value", "A number or a word", TYPE_CELL, .flags = FIELD_RENEWS,
      .replaces = F_STAT_ROWS)
FIELD(F_STAT_ROWS, "rows", "Several values in place of one: each is a name and a value", TYPE_ROW,
      LIST(0, LIMIT_HISTORY), .flags = FIELD_RENEWS | FIELD_JUMPS, .replaces = F_WORD)
FIELD(F_LINE, "value", "Appends a line", TYPE_CELL, .flags = FIELD_TRANSIENT | FIELD_RENEWS)
FIELD(F_LINES, "values", "Replaces all the lines", TYPE_CELL, LIST(0, LIMIT_HISTORY),
      .flags = FIELD_TRANSIENT | FIELD_RENEWS)
FIELD(F_ROWS, "rows", "Each is a list of cells", TYPE_ROW, LIST(0, LIMIT_HISTORY),
      .flags = FIELD_RENEWS | FIELD_JUMPS)
FIELD(F_HEADINGS, "columns", "The headings", TYPE_CELL, LIST(0, LIMIT_CELLS),
      .flags = FIELD_JUMPS | FIELD_NAMES_DATA)
FIELD(F_ROW_COLORS, "row_colors", "A colour for each row's text; null keeps the theme's",
      TYPE_COLOR, LIST(0, LIMIT_HISTORY))
FIELD(F_HEADER, "header", "False hides the headings", BOOLEAN(true))
FIELD(F_COLUMN, "column", "Fields for each column, by heading or number; in the CLI, Use.warn=80",
      TYPE_PARTS, .part = PART_COLUMN, .max = LIMIT_CELLS, .flags = FIELD_JUMPS)
FIELD(F_COLUMN_BAR, "bar", "Draws each cell's level beside it", BOOLEAN(false))
FIELD(F_COLUMN_WRAP, "wrap", "A long cell takes more lines, and is not cut", BOOLEAN(false))
FIELD(F_COLUMN_ALIGN, "align", "Within the column (default: right for numbers, else left)",
      ONE_OF("left", "center", "right"))
FIELD(F_COLUMN_ROLE, "role",
      "It does not show, but heads sections or tells which rows to strike out",
      ONE_OF("section", "unavailable", "available"))
FIELD(F_COLUMN_COLOR, "color", "The colour of its text, or of its bars", TYPE_COLOR)
FIELD(F_STATES, "rows", "Replaces all the states: each is a name and a value", TYPE_ROW,
      LIST(0, LIMIT_HISTORY), .flags = FIELD_TRANSIENT | FIELD_RENEWS)
FIELD(F_STATE_NAME, "name", "The state that value sets; without a value, it is removed", TYPE_NAME,
      .flags = FIELD_TRANSIENT)
FIELD(F_STATE, "value", "The value of the state that name gives", TYPE_CELL,
      .flags = FIELD_TRANSIENT | FIELD_RENEWS)
FIELD(F_STATE_AGES, "ages", "How much older than this update each of its states is", TYPE_NUMBER,
      NOT_NEGATIVE, LIST(0, LIMIT_HISTORY), .flags = FIELD_TRANSIENT)
FIELD(F_EXPECT, "expect", "Names that must be there; one that is missing is critical", TYPE_TEXT,
      LIST(0, LIMIT_HISTORY))
FIELD(F_COLUMNS, "columns", "The grid's width in tiles (default: what fits best)", TYPE_INTEGER,
      RANGE(1, MAX_COLUMNS))

SHARED(OP_IS_WIDGET, F_WIDGET_COLOR, F_WIDGET_SIZE, F_WIDGET_WEIGHT, F_WIDGET_ALIGN, F_EMPTY, BOX)
SHARED(OP_CAN_TILE, F_LABEL, F_ICON, F_ICON_COLOR, F_ORDER, F_SPAN, F_CELL, F_GROW, F_PLATE)
SHARED(OP_IS_WIDGET, F_OPACITY, F_AA, F_TRANSFORM, F_ORIGIN, F_CLIP, F_SPIN)

NODE(OP_GROUP, group, "A tile that holds tiles, under a heading",
     "group net label=Network layout=row grow=2", OP_IS_OBJECT | OP_CAN_TILE | OP_HOLDS_MEMBERS,
     .required = FIELDS(F_ID),
     .optional = FIELDS(F_LAYOUT, F_COLUMNS, F_WIDGET_SIZE, F_WIDGET_WEIGHT, F_WIDGET_ALIGN, BOX,
                        F_OPACITY))
NODE(OP_STAT, stat, "A big number or word", "stat outside 3.5 unit=°C ttl=15m", WIDGET,
     .required = FIELDS(F_ID),
     .optional = FIELDS(F_WORD, F_STAT_ROWS, VALUES, F_RATE, F_TREND, F_RECENT), .payload = F_WORD)
NODE(OP_LOG, log, "The last lines of a log", "log journal value='backup: finished'", WIDGET,
     .required = FIELDS(F_ID), .optional = FIELDS(F_LINE, F_LINES, F_HISTORY), .payload = F_LINES)
NODE(OP_TABLE, table, "Rows under headings",
     "table top columns=Name,MiB rows:='[[\"nginx\",36],[\"sshd\",9]]'", WIDGET,
     .required = FIELDS(F_ID),
     .optional = FIELDS(F_ROWS, F_HEADINGS, F_HEADER, F_COLUMN, F_ROW_COLORS, F_MARKUP),
     .payload = F_ROWS)
NODE(OP_STATUS, status, "Many named states, with a count of each",
     "status hosts name=web-1 value=up", WIDGET, .required = FIELDS(F_ID),
     .optional = FIELDS(F_STATES, F_STATE_NAME, F_STATE, F_STATE_AGES, F_EXPECT,
                        VALUES_WITHOUT_SCALE),
     .payload = F_STATES)
NODE(OP_PROBLEM, problem, "Trouble that the strip shows and that health prints",
     "problem backup text='The backup has not run' ttl=1h", OP_IS_OBJECT,
     .required = FIELDS(F_ID, F_PROBLEM), .payload = F_PROBLEM,
     .without = FIELDS(F_GROUP, F_Z, F_PAGE, F_EXPIRE, F_ANIMATE, F_NOTE))
PART(PART_COLUMN, "column", "How one column of a table shows its cells",
     .optional = FIELDS(VALUES, F_COLUMN_BAR, F_COLUMN_ALIGN, F_COLUMN_WRAP, F_WEIGHT,
                        F_COLUMN_COLOR, F_COLUMN_ROLE))
