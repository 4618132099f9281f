/* The widgets that show times and dates. See table.h. */

FIELD(F_TIME_FORMAT, "format", "As for strftime (default %H:%M)", TYPE_NAME)
FIELD(F_DATE_FORMAT, "date", "A second line, as for strftime (default: the date, if no format)",
      TYPE_TEXT)
FIELD(F_TIMEZONE, "timezone", "A zoneinfo name, such as Europe/Paris (default: the system's)",
      TYPE_NAME)

NODE(OP_CLOCK, clock, "The time, which ticks by itself", "clock paris timezone=Europe/Paris",
     WIDGET & ~OP_HAS_VALUE, .required = FIELDS(F_ID),
     .optional = FIELDS(F_TIME_FORMAT, F_DATE_FORMAT, F_TIMEZONE))
