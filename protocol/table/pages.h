/* Which page a screen shows. See table.h. */

FIELD(F_CYCLE, "cycle", "Shows each page in turn for this long; 0 stops", TYPE_DURATION,
      NOT_NEGATIVE)
FIELD(F_SWIPE, "swipe", "Whether a swipe turns the page", TYPE_BOOLEAN)

OP(OP_SHOW, "show", "Picks the page, or cycles through them all", "show cycle=10s",
   .optional = FIELDS(F_PAGE, F_CYCLE, F_SWIPE, F_SCREEN))
