/* Text and icons. See table.h. */

FIELD(F_TEXT, "text", "Shown as it is, unless there is a markup field", TYPE_TEXT)
FIELD(F_SIZE, "size", "The font size", TYPE_LENGTH, RANGE(0, 10000), .positive = true, NUMBER(24))
FIELD(F_FONT, "font", "A family's name (default: the theme's)", TYPE_NAME)
FIELD(F_WEIGHT, "weight", "1 to 1000, or a name from thin to black, such as bold", TYPE_WEIGHT,
      RANGE(1, 1000), NUMBER(400))
FIELD(F_ALIGN, "align", "Against x, or within w", ONE_OF("left", "center", "right"), KEYWORD(0))
FIELD(F_VALIGN, "valign", "Against y, or within h", ONE_OF("top", "middle", "baseline", "bottom"),
      KEYWORD(0))
FIELD(F_OVERFLOW, "overflow", "What text does when it does not fit",
      ONE_OF("wrap", "clip", "ellipsis", "shrink", "scroll"), KEYWORD(0))
FIELD(F_SCROLL_SPEED, "speed", "Pixels a second for overflow=scroll (default: 3 times the size)",
      TYPE_LENGTH, AXIS_X, RANGE(0, 100000), .positive = true, .flags = FIELD_JUMPS)
FIELD(F_ITALIC, "italic", "Slants the letters", BOOLEAN(false))
FIELD(F_SHADOW, "shadow", "A soft shadow, for text over a photo", BOOLEAN(false))
FIELD(F_MARKUP, "markup", "Reads styles in the text: Markdown, or a terminal's colours",
      ONE_OF("none", "markdown", "ansi"), KEYWORD(0))
FIELD(F_ICON_NAME, "name", "A Material (Design) Icons name, an emoji, or a loaded image's name",
      TYPE_NAME, .flags = FIELD_NAMES_IMAGE)

NODE(OP_TEXT, text, "Text at the anchor x y, or in the box x y w h",
     "text x=50% y=50% text=Welcome size=64 align=center valign=middle", TILE_SHAPE,
     .required = FIELDS(F_TEXT), .optional = FIELDS(BOX, TYPESET, F_SCROLL_SPEED, F_SHADOW, F_TILE),
     .payload = F_TEXT)
NODE(OP_ICON, icon, "An icon, in a square w or h wide", "icon x=20 y=20 w=96 name=wifi color=teal",
     TILE_SHAPE, .required = FIELDS(F_ICON_NAME), .optional = FIELDS(BOX, F_TILE))
