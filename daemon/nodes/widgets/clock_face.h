#pragma once

#include "format/locale.h"
#include "protocol/record.h"

#define CLOCK_TEXT_BYTES 256

/* What a clock says at one moment. */
struct clock_face {
	char time[CLOCK_TEXT_BYTES], date[CLOCK_TEXT_BYTES];
	char brief_date[CLOCK_TEXT_BYTES]; /* With short names, unless `date` gives the format. */
};

/* Refuses a timezone that does not exist, and a format whose text would not fit. */
bool clock_face_check(const struct record *record, struct error *error);

/*
 * Reads the clock at `wall` seconds since the epoch. Returns the seconds until its text changes,
 * but an hour at most, since the system's time may be set meanwhile. `locale` may be NULL.
 */
double clock_face_read(struct clock_face *face, const struct record *record,
                       const struct locale *locale, double wall);
