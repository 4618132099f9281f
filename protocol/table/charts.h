/* The widgets that draw levels and histories. See table.h. */

KEYWORDS(chart_style, CHART_LINE, CHART_AREA, CHART_BARS, CHART_STEPS, CHART_POINTS)
KEYWORDS(chart_scale, SCALE_LINEAR, SCALE_LOG)
KEYWORDS(side, SIDE_LEFT, SIDE_RIGHT)
KEYWORDS(figure, FIGURE_MIN, FIGURE_MEAN, FIGURE_MAX, FIGURE_LAST, FIGURE_SUM, FIGURE_NONE)
KEYWORDS(sort, SORT_VALUE, SORT_NAME, SORT_NONE)

FIELD(F_LEVEL, "value", "The level", TYPE_READING, .flags = FIELD_RENEWS)
FIELD(F_TREND, "trend", "Draws the recent values as a line along the foot", BOOLEAN(false))
FIELD(F_RECENT, "recent",
      "Replaces the recent values; with rate they are rates, and the last shows", TYPE_READING,
      LIST(0, LIMIT_HISTORY), .flags = FIELD_TRANSIENT)

/* How series come. */
FIELD(F_SAMPLE, "value", "Appends a sample: a number for each series", TYPE_SAMPLE,
      .flags = FIELD_TRANSIENT | FIELD_RENEWS)
FIELD(F_SAMPLES, "values", "Replaces all the samples", TYPE_SAMPLE, LIST(0, LIMIT_HISTORY),
      .flags = FIELD_TRANSIENT | FIELD_RENEWS)
FIELD(F_SERIES, "series", "A name for each series of value and values", TYPE_TEXT,
      LIST(0, LIMIT_SERIES), .flags = FIELD_NAMES_DATA)
FIELD(F_TIMES, "times", "The time of each sample, in seconds since 1970 (default: now, less age)",
      TYPE_NUMBER, RANGE(-LIMIT_EPOCH, LIMIT_EPOCH), LIST(0, LIMIT_HISTORY + 1),
      .flags = FIELD_TRANSIENT)
FIELD(F_TIMED, "timed", "Whether these samples get a time axis (default: if they have times)",
      TYPE_BOOLEAN, .flags = FIELD_TRANSIENT)
FIELD(F_LABELS, "labels", "A name for each sample, in place of a time axis", TYPE_CELL,
      LIST(0, LIMIT_HISTORY), .flags = FIELD_JUMPS)
FIELD(F_DATASETS, "datasets", "Replaces all the series with these, which have their own times",
      TYPE_RECORD, .part = PART_DATASET, LIST(0, LIMIT_NAMES),
      .flags = FIELD_TRANSIENT | FIELD_RENEWS)
FIELD(F_MORE_DATASETS, "more_datasets", "Adds series, as dump does for a long history", TYPE_RECORD,
      .part = PART_DATASET, LIST(0, LIMIT_NAMES), .flags = FIELD_TRANSIENT)
FIELD(F_KEEP_BEFORE, "keep_before", "With datasets, the samples before this time stay", TYPE_NUMBER,
      RANGE(-LIMIT_EPOCH, LIMIT_EPOCH), .flags = FIELD_TRANSIENT)
FIELD(F_SET, "set", "Names the source of these series; those of other sets stay", TYPE_NAME,
      .flags = FIELD_TRANSIENT)
FIELD(F_DATASET_NAME, "name", "Its name (default: its set)", TYPE_TEXT)
FIELD(F_DATASET_VALUES, "values", "Its samples; null is a gap", TYPE_CELL, LIST(0, LIMIT_HISTORY))
FIELD(F_DATASET_START, "start", "In place of times: when the first was, in seconds since 1970",
      TYPE_NUMBER, RANGE(-LIMIT_EPOCH, LIMIT_EPOCH))
FIELD(F_DATASET_STEP, "step", "From one sample to the next; a longer pause is a gap", TYPE_DURATION,
      RANGE(0.001, 1e10))
FIELD(F_DATASET_TTL, "ttl", "The longest that a sample holds", TYPE_DURATION, POSITIVE)
FIELD(F_DATASET_LIKE, "like", "A reading such as 0 ms, whose unit it takes if it has no other",
      TYPE_READING)
FIELD(F_DATASET_COLOR, "palette", "Which of the theme's colours it takes, if that is free",
      TYPE_INTEGER, RANGE(1, LIMIT_NAMES))
FIELD(F_DATASET_COLUMN, "column", "Makes it a series of value and values", BOOLEAN(false))
FIELD(F_SUMMARIES, "summaries", "What is left of its thinned samples, as dump writes it", TYPE_ROW,
      LIST(0, LIMIT_HISTORY))

/* How much is kept and shown. */
FIELD(F_HISTORY, "history", "How many samples or lines are kept; a chart's grows to hold values",
      TYPE_INTEGER, RANGE(1, LIMIT_HISTORY), NUMBER(120))
FIELD(F_INTERVAL, "interval", "How often samples are due; missed ones leave gaps", TYPE_DURATION,
      POSITIVE)
FIELD(F_WINDOW, "window",
      "Gives it a time axis that shows and keeps this long; 0 spans the samples", TYPE_DURATION,
      RANGE(0, 1e10), .flags = FIELD_JUMPS)
FIELD(F_AHEAD, "ahead", "Shows this much of the future (default: as far as the samples go)",
      TYPE_DURATION, RANGE(0, 1e10), .flags = FIELD_JUMPS)

/* How series are drawn. */
FIELD(F_STYLE, "style", "How samples are drawn", ONE_OF("line", "area", "bars", "steps", "points"),
      KEYWORD(CHART_AREA))
FIELD(F_STACK, "stack", "Each series stands on those before it; percent scales their sum to 100",
      ONE_OF("percent"), INITIAL(VALUE_BOOLEAN, .boolean = false), .flags = FIELD_OR_BOOLEAN)
FIELD(F_AREA_FILL, "fill", "How strongly the area under a line is filled (default: by its style)",
      TYPE_NUMBER, RANGE(0, 1), .flags = FIELD_OR_BOOLEAN)
FIELD(F_LINE_DASH, "dash", "Dashes its lines; or the lengths of dashes and gaps, in turn",
      TYPE_NUMBER, RANGE(0, 1000), LIST(2, 8), .flags = FIELD_OR_BOOLEAN | FIELD_JUMPS)
FIELD(F_CHART_SCALE, "scale", "On a log scale, each power of ten is as high as the next",
      ONE_OF("linear", "log"), KEYWORD(SCALE_LINEAR))
FIELD(F_LEGEND, "legend", "Makes the legend a table of these figures; none hides it",
      ONE_OF("min", "mean", "max", "last", "sum", "none"), LIST(0, FIGURE_NONE))
FIELD(F_SERIES_COLORS, "colors", "A colour for each series; null keeps the theme's", TYPE_COLOR,
      LIST(0, LIMIT_SERIES))
FIELD(F_OVERRIDE, "override",
      "Fields for some series, by name, number, /pattern/ or set; in the CLI, Out.mirror=true",
      TYPE_PARTS, .part = PART_SERIES, .max = LIMIT_SERIES, .flags = FIELD_JUMPS)
FIELD(F_SERIES_LABEL, "label", "Shown in place of its name", TYPE_TEXT)
FIELD(F_SERIES_COLOR, "color", "Its colour (default: one of the theme's)", TYPE_COLOR)
FIELD(F_SERIES_VISIBLE, "visible", "False leaves it out", BOOLEAN(true))
FIELD(F_MIRROR, "mirror", "Draws it below zero; it still reads as it is", BOOLEAN(false))
FIELD(F_SERIES_AXIS, "axis", "The side of its scale", ONE_OF("left", "right"), KEYWORD(SIDE_LEFT))
FIELD(F_CUMULATIVE, "cumulative",
      "Each row counts those below it too (default: if one is named +Inf)", TYPE_BOOLEAN)
FIELD(F_CELL_UNIT, "cell_unit", "The unit of the cells; unit is that of the rows' names", TYPE_TEXT)
FIELD(F_SORT, "sort", "The largest first, by name, or as given", ONE_OF("value", "name", "none"),
      KEYWORD(SORT_VALUE))

#define SEVERAL_VALUES F_STATES, F_DATASETS, F_MORE_DATASETS, F_SET, F_OVERRIDE
#define NAMED_SERIES F_STATE_NAME, SEVERAL_VALUES
#define HISTORIES \
	F_SAMPLES, F_SERIES, F_TIMES, F_TIMED, NAMED_SERIES, F_KEEP_BEFORE, F_WINDOW, F_INTERVAL

NODE(OP_BAR, bar, "A level, as a bar", "bar disk 93% warn=80 crit=90", WIDGET,
     .required = FIELDS(F_ID),
     .optional = FIELDS(F_LEVEL, VALUES, F_RATE, F_RECENT, SEVERAL_VALUES), .payload = F_LEVEL)
NODE(OP_GAUGE, gauge, "A level, as a dial", "gauge cpu 42 label=CPU unit=% warn=70 crit=90", WIDGET,
     .required = FIELDS(F_ID),
     .optional = FIELDS(F_LEVEL, VALUES, F_RATE, F_RECENT, SEVERAL_VALUES), .payload = F_LEVEL)
NODE(OP_CHART, chart, "The history of one or more series",
     "chart net value='61 17' series=in,out span=2,1", WIDGET, .required = FIELDS(F_ID),
     .optional = FIELDS(F_SAMPLE, HISTORIES, F_HISTORY, F_AHEAD, F_LABELS, F_STYLE, F_STACK,
                        F_AREA_FILL, F_LINE_DASH, F_CHART_SCALE, F_LEGEND, F_SERIES_COLORS, VALUES,
                        F_RATE),
     .payload = F_SAMPLES)
NODE(OP_TIMELINE, timeline, "The states of some names over time",
     "timeline services name=web value=up window=24h", WIDGET, .required = FIELDS(F_ID),
     .optional = FIELDS(F_STATE, HISTORIES, VALUES_WITHOUT_SCALE), .payload = F_STATES)
NODE(OP_HEATMAP, heatmap, "Series as rows of shaded cells",
     "heatmap latency value='3 8 9' series=0.1,0.5,+Inf unit=s", WIDGET, .required = FIELDS(F_ID),
     .optional = FIELDS(F_SAMPLE, HISTORIES, F_HISTORY, F_LABELS, F_CUMULATIVE, F_CELL_UNIT, F_AS,
                        NUMBERS, F_RATE),
     .payload = F_SAMPLES)
NODE(OP_BARS, bars, "A bar for each of several names",
     "bars disks name=/srv value=93% warn=80 crit=90", WIDGET, .required = FIELDS(F_ID),
     .optional = FIELDS(F_STATE, NAMED_SERIES, F_SORT, VALUES), .payload = F_STATES)
NODE(OP_PIE, pie, "The shares of a whole", "pie power name=Kitchen value=620 unit=W", WIDGET,
     .required = FIELDS(F_ID),
     .optional = FIELDS(F_STATE, NAMED_SERIES, F_SORT, F_SERIES_COLORS, VALUES_WITHOUT_SCALE),
     .payload = F_STATES)

PART(PART_SERIES, "series", "How one series shows",
     .optional = FIELDS(F_SERIES_LABEL, F_SERIES_COLOR, F_SERIES_VISIBLE, F_STYLE, F_AREA_FILL,
                        F_LINE_DASH, F_STACK, F_MIRROR, F_SERIES_AXIS, VALUES))
PART(PART_DATASET, "dataset", "One series with its own times",
     .optional = FIELDS(F_DATASET_NAME, F_SET, F_DATASET_VALUES, F_TIMES, F_DATASET_START,
                        F_DATASET_STEP, F_DATASET_TTL, F_DATASET_LIKE, F_DATASET_COLOR,
                        F_DATASET_COLUMN, F_SUMMARIES))
