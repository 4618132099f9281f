#include <event2/event.h>

#include "check.h"
#include "output/display.h"
#include "output/seat.h"

/* After a screen shrinks, what objects covered before is damaged too. */
static void test_a_frame_stays_on_the_screen(void) {
	struct event_base *loop = event_base_new();
	struct display_options options = {OUTPUT_HEADLESS, .width = 64, .height = 48, .rotation = 90};
	struct seat seat;
	seat_init(&seat, loop, &options, 1);
	struct display *display = display_create(&seat, 0, NULL, NULL);
	struct region damage = {2, {{10, 10, 100, 100}, {200, 0, 300, 9}}}, repaint;
	display_begin_frame(display, &damage, &repaint);
	CHECK(repaint.count == 1 && box_equal(repaint.boxes[0], (struct box){10, 10, 48, 64}));
	display_destroy(display, false);
	seat_finish(&seat);
	event_base_free(loop);
}

int main(void) {
	test_a_frame_stays_on_the_screen();
}
