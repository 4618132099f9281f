#include "client/media/video/pace.h"

#include <math.h>

/* A frame that is later than this delays the rest, which would else come in a burst. */
#define MAX_LATE_SECONDS 0.25
/* In a live stream, a longer gap is a jump of its clock. */
#define MAX_LIVE_GAP_SECONDS 10

double pace_next(struct pace *pace, double time, double now) {
	time = isnan(time) ? pace->time + pace->gap : time;
	double gap = time - pace->time;
	if (!pace->started) {
		pace->origin = pace->resumes ? now : now - time;
	} else if (gap < 0 || (gap > MAX_LIVE_GAP_SECONDS && !pace->trusts_gaps && pace->gap > 0)) {
		pace->origin -= gap - pace->gap;
	} else {
		pace->gap = gap;
	}
	pace->started = true;
	pace->time = time;
	if (now > pace->origin + time + MAX_LATE_SECONDS) {
		pace->origin = now - time;
	}
	return pace->origin + time;
}
