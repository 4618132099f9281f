/* The theme. See table.h. */

KEYWORDS(theme_name, THEME_DARK, THEME_LIGHT, THEME_MONO, THEME_PAPER, THEME_GLASS)

FIELD(F_THEME, "name", "The set of colours (default: dark, or mono on a mono screen)",
      ONE_OF("dark", "light", "mono", "paper", "glass"))
FIELD(F_THEME_BACKGROUND, "background", "Behind the tiles", TYPE_COLOR)
FIELD(F_THEME_TILE, "tile", "The tiles", TYPE_COLOR)
FIELD(F_THEME_TEXT, "text", "Values", TYPE_COLOR)
FIELD(F_THEME_MUTED, "muted", "Labels and units", TYPE_COLOR)
FIELD(F_THEME_TRACK, "track", "The empty part of a level, and grid lines", TYPE_COLOR)
FIELD(F_THEME_ACCENT, "accent", "Levels and a chart's first series", TYPE_COLOR)
FIELD(F_THEME_WARN, "warn", "Warnings, and the age of stale values", TYPE_COLOR)
FIELD(F_THEME_CRIT, "crit", "Critical values", TYPE_COLOR)
FIELD(F_LOCALE, "locale", "For names of days and months, and marks in numbers, such as de_DE",
      TYPE_NAME)
FIELD(F_THEME_SIZE, "size", "The font size of labels (default: what suits the tiles)", TYPE_LENGTH,
      RANGE(0, 10000), .positive = true)
FIELD(F_STRIP, "strip", "False turns off the line that names trouble, as for a public sign",
      BOOLEAN(true))
FIELD(F_AREA, "area", "The x,y,w,h that tiles share (default: the screen)", TYPE_LENGTH, LIST(4, 4))

OP(OP_THEME, "theme", "Sets the widgets' colours and font, and the tiles' layout",
   "theme name=light accent=purple",
   .optional = FIELDS(F_THEME, F_FONT, F_THEME_SIZE, F_LOCALE, F_LAYOUT, F_AREA, F_COLUMNS,
                      F_THEME_BACKGROUND, F_THEME_TILE, F_THEME_TEXT, F_THEME_MUTED, F_THEME_TRACK,
                      F_THEME_ACCENT, F_THEME_WARN, F_THEME_CRIT, F_STRIP, F_OWNER))
