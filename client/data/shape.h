#pragma once

#include "protocol/ops.h"

/* What an op makes of data. */
enum shape {
	SHAPE_NONE,    /* It takes no data, or takes bytes: a picture or a mesh. */
	SHAPE_VALUE,   /* One number or text. */
	SHAPE_PAIRS,   /* A name and a value in each row. */
	SHAPE_SERIES,  /* Samples, perhaps with their times. */
	SHAPE_ROWS,    /* Any cells, under headings. */
	SHAPE_RECORDS, /* Rows whose columns have fixed names, such as `title`. */
	SHAPE_LINES,
};

/* The type of the op's payload field declares it, so a new widget needs no code in the client. */
enum shape shape_of(const struct op *op);
