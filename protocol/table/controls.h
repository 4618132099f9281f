/* Controls, dialogs and touches. See table.h. */

KEYWORDS(dialog_input, DIALOG_PIN, DIALOG_NUMBER)
KEYWORDS(finger_step, FINGER_DOWN, FINGER_MOVE, FINGER_UP, FINGER_CANCEL)

FIELD(F_SWITCH, "value", "Whether it is on", TYPE_BOOLEAN, .flags = FIELD_RENEWS | FIELD_KEEPS_WORD)
FIELD(F_SETTING, "value", "The level", TYPE_READING, .flags = FIELD_RENEWS | FIELD_KEEPS_WORD)
FIELD(F_CONTROL_ENABLED, "enabled", "False dims it, and it takes no touch", BOOLEAN(true))
FIELD(F_LOWEST, "min", "The lowest value that a person can set", TYPE_NUMBER, RANGE(-1e15, 1e15),
      NUMBER(0))
FIELD(F_HIGHEST, "max", "The highest", TYPE_NUMBER, RANGE(-1e15, 1e15), NUMBER(100))
FIELD(F_STEP, "step",
      "Values are min plus a multiple of this (default: 1, or less in a short range)", TYPE_NUMBER,
      RANGE(1e-9, 1e15))
FIELD(F_OPTIONS, "options", "What a person can choose from", TYPE_NAME, LIST(1, LIMIT_OPTIONS))
FIELD(F_PAGES, "pages", "The pages, in order (default: all, by name)", TYPE_NAME,
      LIST(1, LIMIT_OPTIONS))
FIELD(F_ICONS, "icons", "An icon for each, as for icon", TYPE_NAME, LIST(0, LIMIT_OPTIONS),
      .flags = FIELD_NAMES_IMAGE)
FIELD(F_SHOW, "show", "The page that a tap turns to", TYPE_NAME)
FIELD(F_ITEM_ROWS, "rows", "Each is a list of cells; with no columns, a title and a detail",
      TYPE_ROW, LIST(0, LIMIT_HISTORY), .flags = FIELD_RENEWS | FIELD_JUMPS,
      .keywords = (const char *const[]){"title", "detail", "time", "icon", "done", "key", "feed",
                                        "id", NULL})
FIELD(F_CHECKLIST, "check", "Each row has a box, which a tap ticks", BOOLEAN(false))
FIELD(F_ROTATION, "rotate", "Shows one row at a time, each for this long", TYPE_DURATION,
      RANGE(0.5, 86400))
FIELD(F_TICKED, "done", "The keys of all the rows that are ticked", TYPE_TEXT,
      LIST(0, LIMIT_HISTORY), .flags = FIELD_TRANSIENT)
FIELD(F_ROW_KEY, "key", "The row that value is for: its key, or else its title", TYPE_TEXT,
      .flags = FIELD_TRANSIENT)
FIELD(F_TICK, "value", "Whether the row that key gives is ticked", TYPE_BOOLEAN,
      .flags = FIELD_TRANSIENT)
FIELD(F_INPUT, "input", "Shows a keypad, in place of options", ONE_OF("pin", "number"))
FIELD(F_DIGITS, "digits", "How many a PIN has (default: any number)", TYPE_INTEGER,
      RANGE(1, LIMIT_DIGITS))
FIELD(F_TIMEOUT, "timeout", "It gives up after this long with no touch (default: never)",
      TYPE_DURATION, POSITIVE)
FIELD(F_TOAST_TTL, "ttl", "How long it shows", TYPE_DURATION, POSITIVE, NUMBER(4))
FIELD(F_PART, "part", "An option, page, row or key of that control, or with no id, of the dialog",
      TYPE_NAME)
FIELD(F_DRAG_TO, "to", "The finger moves here before it lifts", TYPE_POINT)
FIELD(F_HOLD, "hold", "The finger stays down this long", TYPE_DURATION, RANGE(0, 3600), NUMBER(0))
FIELD(F_DRAG_TIME, "over", "The move takes this long, so a list rolls on after it", TYPE_DURATION,
      RANGE(0, 3600), NUMBER(0))
FIELD(F_FINGER, "finger", "Only this step of a touch, which the client follows itself",
      ONE_OF("down", "move", "up", "cancel"))
FIELD(F_PRESSED_KEY, "key", "Presses this key instead, such as left, enter, esc or 7", TYPE_NAME)

SHARED(OP_IS_CONTROL, F_CONTROL_ENABLED)

#define CONTROL (WIDGET | OP_IS_CONTROL | OP_SENDS_CHANGE)
#define SETTING F_SETTING, F_LOWEST, F_HIGHEST, F_STEP, VALUES_WITHOUT_SCALE

NODE(OP_BUTTON, button, "A label that shows a press and sends tap",
     "button lights label='Lights on'", WIDGET | OP_IS_CONTROL, .required = FIELDS(F_ID),
     .optional = FIELDS(F_WORD, F_SHOW, VALUES_WITHOUT_SCALE))
NODE(OP_TOGGLE, toggle, "A switch, which a tap turns on or off", "toggle lamp on icon=lightbulb",
     CONTROL, .required = FIELDS(F_ID), .optional = FIELDS(F_SWITCH, F_MAP), .payload = F_SWITCH)
NODE(OP_SLIDER, slider, "A level that a finger drags", "slider dimmer 60 unit=% step=5", CONTROL,
     .required = FIELDS(F_ID), .optional = FIELDS(SETTING), .payload = F_SETTING)
NODE(OP_STEPPER, stepper, "A number between minus and plus",
     "stepper heat 21.5 min=5 max=30 step=0.5 unit=°", CONTROL, .required = FIELDS(F_ID),
     .optional = FIELDS(SETTING), .payload = F_SETTING)
NODE(OP_CHOICE, choice, "One of a few options", "choice mode options=Home,Away value=Home", CONTROL,
     .required = FIELDS(F_ID, F_OPTIONS), .optional = FIELDS(F_WORD, F_ICONS, F_MAP),
     .payload = F_WORD)
NODE(OP_TABS, tabs, "A bar that shows the pages, and turns to them",
     "tabs nav pages=Lights,Climate icons=lightbulb,thermostat", CONTROL & ~OP_HAS_VALUE,
     .required = FIELDS(F_ID), .optional = FIELDS(F_PAGES, F_ICONS))
NODE(OP_ITEMS, items, "A list, with columns named title, detail, time, icon, done and key",
     "items shop rows:='[[\"Oat milk\"],[\"Tomatoes\"]]' check=true", CONTROL,
     .required = FIELDS(F_ID),
     .optional = FIELDS(F_ITEM_ROWS, F_HEADINGS, F_CHECKLIST, F_ROTATION, F_TICKED, F_ROW_KEY,
                        F_TICK),
     .payload = F_ITEM_ROWS)
NODE(OP_ASK, ask, "A dialog over everything, whose answer goes to this client alone",
     "ask text='Open the gate?' timeout=30s", OP_IS_OVERLAY, .required = FIELDS(F_TEXT),
     .optional = FIELDS(F_OPTIONS, F_INPUT, F_DIGITS, F_TIMEOUT))
NODE(OP_TOAST, toast, "A notice that goes by itself", "toast text=Saved icon=check", OP_IS_OVERLAY,
     .required = FIELDS(F_TEXT), .optional = FIELDS(F_TOAST_TTL, F_ICON, F_ICON_COLOR),
     .payload = F_TEXT)
OP(OP_TAP, "tap", "Touches an object, or the screen at x y, as a finger would", "tap x=20 y=20",
   .optional = FIELDS(F_ID, F_PART, F_X, F_Y, F_DRAG_TO, F_DRAG_TIME, F_HOLD, F_FINGER,
                      F_PRESSED_KEY, F_SCREEN))
