/* How a widget reads, shows and judges a value. See table.h. */

KEYWORDS(format_as, AS_NUMBER, AS_TEXT, AS_BYTES, AS_DURATION, AS_PERCENT, AS_AGO, AS_UNTIL, AS_DAY)
KEYWORDS(look, LOOK_OK, LOOK_WARN, LOOK_CRIT, LOOK_OFF)

FIELD(F_UNIT, "unit", "Follows the value", TYPE_TEXT)
FIELD(F_PREFIX, "prefix", "Stands before the digits and after the sign, as $ does", TYPE_TEXT)
FIELD(F_MIN, "min", "The scale's low end (default: 0; a chart fits its samples)", TYPE_READING)
FIELD(F_MAX, "max", "The scale's high end (default: 100; a chart fits its samples)", TYPE_READING)
FIELD(F_WARN, "warn", "The value is a warning from here, or outside a band LOW..HIGH", TYPE_READING)
FIELD(F_CRIT, "crit", "The value is critical from here, or outside a band; below warn, low is bad",
      TYPE_READING)
FIELD(F_DECIMALS, "decimals", "Digits after the point (default: as few as it takes)", TYPE_INTEGER,
      RANGE(0, 10))
FIELD(F_SI, "si", "Shows 1234567 as 1.23 M", BOOLEAN(false))
FIELD(F_AS, "as", "What the value is, which decides how it is read and shown",
      ONE_OF("number", "text", "bytes", "duration", "percent", "ago", "until", "day"),
      KEYWORD(AS_NUMBER))
FIELD(F_MAP, "map", "A text and a look for some values, as in 1=up:ok,*=down:crit", TYPE_MAPPING,
      LIST(0, LIMIT_MAPPINGS), .flags = FIELD_JUMPS)
FIELD(F_RATE, "rate", "The values are a counter: shows its change a second", BOOLEAN(false))
FIELD(F_MAP_VALUE, "value",
      "The value that it is for, a range LOW..HIGH, or text in which * is anything", TYPE_TEXT)
FIELD(F_MAP_TEXT, "text", "Shown in place of the value", TYPE_TEXT)
FIELD(F_LOOK, "look", "One of these, or a colour", TYPE_LOOK,
      .keywords = (const char *const[]){"ok", "warn", "crit", "off", NULL})

PART(PART_MAPPING, "mapping", "One entry of a map, which as text is VALUE=TEXT:LOOK",
     .required = FIELDS(F_MAP_VALUE), .optional = FIELDS(F_MAP_TEXT, F_LOOK))
