/* Controls, dialogs and touches. See table.h. */

KEYWORDS(dialog_input, DIALOG_PIN, DIALOG_NUMBER)

FIELD(F_SWITCH, "value", "Whether it is on", TYPE_BOOLEAN, .flags = FIELD_RENEWS)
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
FIELD(F_INPUT, "input", "Shows a keypad, in place of options", ONE_OF("pin", "number"))
FIELD(F_DIGITS, "digits", "How many a PIN has (default: any number)", TYPE_INTEGER,
      RANGE(1, LIMIT_DIGITS))
FIELD(F_TIMEOUT, "timeout", "It gives up after this long (default: never)", TYPE_DURATION, POSITIVE)
FIELD(F_TOAST_TTL, "ttl", "How long it shows", TYPE_DURATION, POSITIVE, NUMBER(4))
FIELD(F_PART, "part", "An option, page or key of that control, or with no id, of the dialog",
      TYPE_NAME)
FIELD(F_DRAG_TO, "to", "The finger moves here before it lifts", TYPE_POINT)
FIELD(F_HOLD, "hold", "The finger stays down this long", TYPE_DURATION, RANGE(0, 3600), NUMBER(0))

NODE(OP_BUTTON, button, "A label that shows a press and sends tap",
     "button lights label='Lights on'", WIDGET, .required = FIELDS(F_ID),
     .optional = FIELDS(F_WORD, F_SHOW, VALUES_WITHOUT_SCALE))
NODE(OP_TOGGLE, toggle, "A switch, which a tap turns on or off", "toggle lamp on icon=lightbulb",
     WIDGET, .required = FIELDS(F_ID), .optional = FIELDS(F_SWITCH, F_MAP), .payload = F_SWITCH)
NODE(OP_SLIDER, slider, "A level that a finger drags", "slider dimmer 60 unit=% step=5", WIDGET,
     .required = FIELDS(F_ID), .optional = FIELDS(RANGED_VALUE), .payload = F_LEVEL)
NODE(OP_STEPPER, stepper, "A number between minus and plus",
     "stepper heat 21.5 min=5 max=30 step=0.5 unit=°", WIDGET, .required = FIELDS(F_ID),
     .optional = FIELDS(RANGED_VALUE), .payload = F_LEVEL)
NODE(OP_CHOICE, choice, "One of a few options", "choice mode options=Home,Away value=Home", WIDGET,
     .required = FIELDS(F_ID, F_OPTIONS), .optional = FIELDS(F_WORD, F_ICONS, F_MAP),
     .payload = F_WORD)
NODE(OP_TABS, tabs, "A bar that shows the pages, and turns to them",
     "tabs nav pages=Lights,Climate icons=lightbulb,thermostat", WIDGET & ~OP_HAS_VALUE,
     .required = FIELDS(F_ID), .optional = FIELDS(F_PAGES, F_ICONS))
NODE(OP_ASK, ask, "A dialog over everything, whose answer goes to this client alone",
     "ask text='Open the gate?' timeout=30s", OP_IS_OVERLAY, .required = FIELDS(F_TEXT),
     .optional = FIELDS(F_OPTIONS, F_INPUT, F_DIGITS, F_TIMEOUT))
NODE(OP_TOAST, toast, "A notice that goes by itself", "toast text=Saved icon=check", OP_IS_OVERLAY,
     .required = FIELDS(F_TEXT), .optional = FIELDS(F_TOAST_TTL, F_ICON, F_ICON_COLOR),
     .payload = F_TEXT)
OP(OP_TAP, "tap", "Touches an object, or the screen at x y, as a finger would", "tap x=20 y=20",
   .optional = FIELDS(F_ID, F_PART, F_X, F_Y, F_DRAG_TO, F_HOLD, F_SCREEN))
