/* The widgets that show times and dates. See table.h. */

FIELD(F_TIME_FORMAT, "format", "As for strftime (default %H:%M)", TYPE_NAME)
FIELD(F_DATE_FORMAT, "date", "A second line, as for strftime (default: the date, if no format)",
      TYPE_TEXT)
FIELD(F_TIMEZONE, "timezone", "A zoneinfo name, such as Europe/Paris (default: the system's)",
      TYPE_NAME)
FIELD(F_EVENT_ROWS, "rows",
      "The events. Times are ISO 8601, and a date as the end is the day after", TYPE_ROW,
      LIST(0, LIMIT_HISTORY),
      .keywords = (const char *const[]){"start", "end", "title", "place", "calendar", NULL},
      .flags = FIELD_RENEWS | FIELD_JUMPS)
FIELD(F_AGENDA_DAYS, "days", "Lists only this many days, from today (default: all that fit)",
      TYPE_INTEGER, RANGE(1, 10000), .flags = FIELD_JUMPS)
FIELD(F_CALENDARS, "calendars",
      "Fields for each calendar, by its name; in the CLI, Work.color=teal", TYPE_PARTS,
      .part = PART_CALENDAR, .max = 64, .flags = FIELD_JUMPS)
FIELD(F_CALENDAR_COLOR, "color", "The colour of its events (default: one of the theme's)",
      TYPE_COLOR)

NODE(OP_CLOCK, clock, "The time, which ticks by itself", "clock paris timezone=Europe/Paris",
     WIDGET & ~OP_HAS_VALUE, .required = FIELDS(F_ID),
     .optional = FIELDS(F_TIME_FORMAT, F_DATE_FORMAT, F_TIMEZONE))
NODE(OP_AGENDA, agenda, "The coming events, by day", "agenda family rows=2027-01-02T10:15,,Train",
     WIDGET, .required = FIELDS(F_ID), .optional = FIELDS(F_EVENT_ROWS, F_AGENDA_DAYS, F_CALENDARS),
     .payload = F_EVENT_ROWS)
NODE(OP_CALENDAR, calendar, "This month, with a dot for each event", "calendar month", WIDGET,
     .required = FIELDS(F_ID), .optional = FIELDS(F_EVENT_ROWS, F_CALENDARS),
     .payload = F_EVENT_ROWS)
PART(PART_CALENDAR, "calendar", "How the events of one calendar show",
     .optional = FIELDS(F_CALENDAR_COLOR))
