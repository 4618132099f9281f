#pragma once

#include <stdbool.h>

/* What the kernel's interfaces do not tell about a display, and the name of its driver does. */
struct panel_traits {
	bool mono;  /* It takes pixels in colour, and shows each as black or white. */
	bool paper; /* It keeps its picture with no power, and takes seconds to change it. */
	/* It shows its own copy of the picture, and is sent only what it is told has changed. */
	bool keeps_copy;
	/* That takes long, and one call sends the whole box around all the changes that it names. */
	bool slow_bus;
};

/* `driver` is a DRM driver's name or a framebuffer's id. `device` is its hardware in sysfs. */
struct panel_traits panel_identify(const char *driver, const char *device);
