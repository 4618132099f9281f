/* The widgets that draw levels and histories. See table.h. */

KEYWORDS(chart_style, CHART_LINE, CHART_AREA, CHART_BARS)

FIELD(F_LEVEL, "value", "The level", TYPE_READING, .flags = FIELD_RENEWS)
FIELD(F_SAMPLE, "value", "Appends a sample: a number for each series", TYPE_SAMPLE,
      .flags = FIELD_TRANSIENT | FIELD_RENEWS)
FIELD(F_SAMPLES, "values", "Replaces all the samples", TYPE_SAMPLE, LIST(0, LIMIT_HISTORY),
      .flags = FIELD_TRANSIENT | FIELD_RENEWS)
FIELD(F_STYLE, "style", "How samples are drawn", ONE_OF("line", "area", "bars"),
      KEYWORD(CHART_AREA))
FIELD(F_SERIES, "series", "The legend: a name for each series", TYPE_TEXT, LIST(0, LIMIT_SERIES))
FIELD(F_HISTORY, "history", "How many samples or lines are kept; a chart's grows to hold values",
      TYPE_INTEGER, RANGE(1, LIMIT_HISTORY), NUMBER(120))
FIELD(F_INTERVAL, "interval", "How often samples are due; missed ones leave gaps", TYPE_DURATION,
      POSITIVE)
FIELD(F_TIMES, "times", "The time of each sample, in seconds since 1970 (default: now, less age)",
      TYPE_NUMBER, RANGE(-LIMIT_EPOCH, LIMIT_EPOCH), LIST(0, LIMIT_HISTORY + 1),
      .flags = FIELD_TRANSIENT)
FIELD(F_WINDOW, "window",
      "Gives it a time axis that shows and keeps this long; 0 spans the samples", TYPE_DURATION,
      RANGE(0, 1e10), .flags = FIELD_JUMPS)
FIELD(F_STACK, "stack", "Each series stands on those before it", BOOLEAN(false))
FIELD(F_SERIES_COLORS, "colors", "A colour for each series; null keeps the theme's", TYPE_COLOR,
      LIST(0, LIMIT_SERIES))
FIELD(F_TREND, "trend", "Draws the recent values as a line along the foot", BOOLEAN(false))
FIELD(F_RECENT, "recent",
      "Replaces the recent values; with rate they are rates, and the last shows", TYPE_READING,
      LIST(0, LIMIT_HISTORY), .flags = FIELD_TRANSIENT)

NODE(OP_BAR, bar, "A level, as a bar", "bar disk 93% warn=80 crit=90", WIDGET,
     .required = FIELDS(F_ID), .optional = FIELDS(F_LEVEL, VALUES, F_RATE, F_RECENT),
     .payload = F_LEVEL)
NODE(OP_GAUGE, gauge, "A level, as a dial", "gauge cpu 42 label=CPU unit=% warn=70 crit=90", WIDGET,
     .required = FIELDS(F_ID), .optional = FIELDS(F_LEVEL, VALUES, F_RATE, F_RECENT),
     .payload = F_LEVEL)
NODE(OP_CHART, chart, "The history of one or more series",
     "chart net value='61 17' series=in,out span=2,1", WIDGET, .required = FIELDS(F_ID),
     .optional = FIELDS(F_SAMPLE, F_SAMPLES, F_TIMES, F_WINDOW, F_STYLE, F_STACK, F_SERIES,
                        F_SERIES_COLORS, F_HISTORY, F_INTERVAL, F_AS, NUMBERS, F_RATE),
     .payload = F_SAMPLES)
