/* Which page a screen shows, and when. See table.h. */

KEYWORDS(transition_kind, TRANSITION_NONE, TRANSITION_FADE, TRANSITION_SLIDE)

FIELD(F_CYCLE, "cycle", "Shows each page in turn for this long; 0 stops", TYPE_DURATION,
      NOT_NEGATIVE)
FIELD(F_SWIPE, "swipe", "Whether a swipe turns the page", TYPE_BOOLEAN)
FIELD(F_VISIT, "for", "Goes back to what was on after this duration, or with video, once that ends",
      TYPE_NAME)
FIELD(F_HOME, "home", "The page to return to when nobody touches the screen", TYPE_NAME)
FIELD(F_AFTER, "after", "How long it waits before it returns home", TYPE_DURATION, POSITIVE,
      NUMBER(60))
FIELD(F_TRANSITION, "transition", "How one page gives way to the next",
      ONE_OF("none", "fade", "slide"), KEYWORD(TRANSITION_NONE))
FIELD(F_PAGE_TIME, "for", "Its time in the cycle: a duration, or video for as long as that plays",
      TYPE_NAME)
FIELD(F_PAGE_ORDER, "order", "Pages sort by this, and then by name, with numbers as numbers",
      TYPE_NUMBER, NUMBER(0))
FIELD(F_PAGE_DATES, "dates", "When it is in the cycle: 2026-12-20..2027-01-06, or yearly 12-24",
      TYPE_NAME, LIST(1, 366))
FIELD(F_PAGE_DAYS, "days", "The same for days of the week, as in mon-fri,sun", TYPE_NAME,
      LIST(1, 7))
FIELD(F_PAGE_HOURS, "hours", "The same for times of day, as in 15:00..17:00", TYPE_NAME,
      LIST(1, 48))
FIELD(F_PAGE_ENABLED, "enabled", "False keeps it out of the cycle", BOOLEAN(true))

OP(OP_SHOW, "show", "Picks the page, or cycles through them all", "show cycle=10s",
   .optional = FIELDS(F_PAGE, F_VISIT, F_CYCLE, F_SWIPE, F_HOME, F_AFTER, F_TRANSITION, F_SCREEN))
OP(OP_PAGE, "page", "Sets a page's place and time in the cycle, and when it is in it",
   "page Offer for=20s days=mon-fri hours=15:00..17:00", .required = FIELDS(F_ID),
   .optional = FIELDS(F_PAGE_TIME, F_PAGE_ORDER, F_PAGE_DATES, F_PAGE_DAYS, F_PAGE_HOURS,
                      F_PAGE_ENABLED))
OP(OP_SIGHT, "sight", "Answers whether an object's page shows or comes next, and its width",
   "sight cpu", OP_IS_QUERY, .required = FIELDS(F_ID))
