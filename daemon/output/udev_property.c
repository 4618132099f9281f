#include "output/udev_property.h"

#include <libudev.h>
#include <stdio.h>

bool udev_property_read(dev_t number, const char *name, char *text, size_t bytes) {
	struct udev *udev = udev_new();
	struct udev_device *device = udev_device_new_from_devnum(udev, 'c', number);
	const char *value = device ? udev_device_get_property_value(device, name) : NULL;
	snprintf(text, bytes, "%s", value ? value : "");
	udev_device_unref(device);
	udev_unref(udev);
	return *text;
}
