/* The display's settings, and its picture. See table.h. */

KEYWORDS(shot_format, SHOT_PNG, SHOT_RGB)

FIELD(F_SHOT_FORMAT, "format", "A PNG file, or raw pixels", ONE_OF("png", "rgb"), KEYWORD(SHOT_PNG))
FIELD(F_SCALE, "scale", "Makes each pixel this many wide", TYPE_INTEGER, RANGE(1, 256), NUMBER(1))
FIELD(F_PANEL, "panel", "As the panel gets it: shifted, turned, dimmed and dithered",
      BOOLEAN(false))
FIELD(F_POWER, "power", "Turns the display on or off", TYPE_BOOLEAN)
FIELD(F_BRIGHTNESS, "brightness", "The backlight, or dimming where there is none", TYPE_NUMBER,
      RANGE(0, 1))
FIELD(F_IDLE, "idle", "Turns the display off after this long with no touch; 0 is never",
      TYPE_DURATION, NOT_NEGATIVE)
FIELD(F_SHIFT, "shift", "Moves the picture slowly within this many pixels, against burn-in",
      TYPE_INTEGER, RANGE(0, 64), NUMBER(0))

OP(OP_SCREENSHOT, "screenshot", "Answers the screen, or the part at x y w h",
   "screenshot screen.png", OP_IS_QUERY,
   .optional = FIELDS(F_SHOT_FORMAT, BOX, F_SCALE, F_PANEL, F_SCREEN))
OP(OP_DISPLAY, "display", "Sets the display's power and brightness", "display brightness=0.4",
   .optional = FIELDS(F_POWER, F_BRIGHTNESS, F_IDLE, F_SHIFT, F_SCREEN))
