/* Queries, and the control of a connection and of the daemon. See table.h. */

KEYWORDS(event_kind, EVENT_TAP, EVENT_DOWN, EVENT_MOVE, EVENT_UP, EVENT_KEY, EVENT_STALE,
         EVENT_DISPLAY, EVENT_WAKE, EVENT_CHANGE, EVENT_PAGE, EVENT_SIGHT, EVENT_FRAME)

FIELD(F_SEQ, "seq", "Echoed in the reply", TYPE_SEQ, .flags = FIELD_TRANSIENT)
FIELD(F_SCREEN, "screen",
      "Its number from 1, or its connector (default: the first in a query, else all)", TYPE_NAME)
FIELD(F_EVENTS, "events", "Which ones (default: all but page, sight and frame)",
      ONE_OF("tap", "down", "move", "up", "key", "stale", "display", "wake", "change", "page",
             "sight", "frame"),
      LIST(0, 64))
FIELD(F_KEEP, "keep", "Leaves the picture up, where the driver allows", BOOLEAN(false))
FIELD(F_WARNINGS, "warnings", "Keeps the replies that have a warning", BOOLEAN(false))
FIELD(F_BY, "by", "How much time passes", TYPE_DURATION, RANGE(0, 1e10), NUMBER(0))
FIELD(F_WALL, "wall", "Sets the time of day, in seconds since 1970; no ttl is affected",
      TYPE_NUMBER, RANGE(0, 1e11))

OP(OP_PING, "ping", "Answers, and does nothing more", "ping")
OP(OP_SYNC, "sync", "Answers once all that came before is on the display", "sync",
   .optional = FIELDS(F_SCREEN))
OP(OP_QUIET, "quiet", "Stops this connection's replies that only say ok", "quiet",
   .optional = FIELDS(F_WARNINGS))
OP(OP_INFO, "info", "Answers the screen's size, the output, the limits and counters", "info width",
   OP_IS_QUERY, .optional = FIELDS(F_SCREEN))
OP(OP_READ, "read", "Answers the colour of the screen at x y", "read x=10 y=10", OP_IS_QUERY,
   .optional = FIELDS(F_X, F_Y, F_SCREEN))
OP(OP_MEASURE, "measure", "Answers the w, h and lines that a text would take",
   "measure text=Welcome size=64", OP_IS_QUERY, .required = FIELDS(F_TEXT),
   .optional = FIELDS(BOX, TYPESET, F_SHADOW, F_AA, F_COLOR, F_STROKE, F_THICKNESS, F_OPACITY,
                      F_SCREEN),
   .payload = F_TEXT)
OP(OP_SUBSCRIBE, "subscribe", "Sends this connection events from now on",
   "subscribe events=tap,stale", .optional = FIELDS(F_EVENTS))
OP(OP_SAVE, "save", "Answers once the scene is safely in the state folder", "save")
OP(OP_QUIT, "quit", "Releases the display and ends the daemon", "quit", .optional = FIELDS(F_KEEP))
OP(OP_ADVANCE, "advance", "Moves the clock of a daemon that was started with --clock",
   "advance by=5m", .optional = FIELDS(F_BY, F_WALL))
