/*
 * Preloaded into the daemon, this makes QEMU's cards behave like ones that it does not emulate.
 * $FAULTS names the ways in which they should.
 */

#include <drm_fourcc.h>
#include <errno.h>
#include <linux/fb.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <xf86drm.h>
#include <xf86drmMode.h>

static bool wanted(const char *fault) {
	const char *faults = getenv("FAULTS");
	return faults && strstr(faults, fault);
}

/* The note lets a test see that the fault was really met. */
static bool strikes(const char *fault) {
	return wanted(fault) && fprintf(stderr, "fault: %s\n", fault);
}

static bool is_flip(unsigned request, const void *argument) {
	return request == DRM_IOCTL_MODE_PAGE_FLIP ||
	       (request == DRM_IOCTL_MODE_ATOMIC &&
	        ((const struct drm_mode_atomic *)argument)->flags & DRM_MODE_PAGE_FLIP_EVENT);
}

static int refusal(unsigned request, const void *argument) {
	static int buffers, flips;
	bool is_commit = request == DRM_IOCTL_MODE_ATOMIC || request == DRM_IOCTL_MODE_SETCRTC;
	if (request == DRM_IOCTL_SET_CLIENT_CAP) {
		const struct drm_set_client_cap *cap = argument;
		return cap->capability == DRM_CLIENT_CAP_ATOMIC && strikes("no-atomic") ? EOPNOTSUPP : 0;
	}
	if (request == DRM_IOCTL_MODE_CREATE_DUMB) {
		return buffers++ && strikes("one-buffer") ? ENOMEM : 0;
	}
	if (request == DRM_IOCTL_MODE_ADDFB2) {
		const struct drm_mode_fb_cmd2 *buffer = argument;
		return buffer->pixel_format != DRM_FORMAT_RGB565 && strikes("only-565") ? EINVAL : 0;
	}
	if (is_commit && access("/run/outage", F_OK) == 0 && strikes("outage")) {
		return EIO;
	}
	if (is_flip(request, argument)) {
		return strikes("no-flips") ? EINVAL : flips++ % 2 && strikes("busy-flips") ? EBUSY : 0;
	}
	return 0;
}

/* Gives every connector properties that it lacks, under ids that the kernel has not used. */
enum {
	ORIENTATION_ID = 9001,
	LINK_STATUS_ID
};

static void add_property(struct drm_mode_obj_get_properties *all, uint32_t room, uint32_t id,
                         uint64_t value) {
	if (all->count_props < room) {
		uint32_t *ids = (uint32_t *)(uintptr_t)all->props_ptr;          // NOLINT
		uint64_t *values = (uint64_t *)(uintptr_t)all->prop_values_ptr; // NOLINT
		ids[all->count_props] = ids[0];
		values[all->count_props] = values[0];
		ids[0] = id;
		values[0] = value;
	}
	all->count_props++;
}

static int get_properties(int fd, struct drm_mode_obj_get_properties *all) {
	uint32_t room = all->count_props;
	int result = (int)syscall(SYS_ioctl, fd, DRM_IOCTL_MODE_OBJ_GETPROPERTIES, all);
	if (result == 0 && wanted("right-side-up")) {
		add_property(all, room, ORIENTATION_ID, 3);
	}
	if (result == 0 && access("/run/bad-link", F_OK) == 0) {
		add_property(all, room, LINK_STATUS_ID, DRM_MODE_LINK_STATUS_BAD);
	}
	return result;
}

static bool names_property(struct drm_mode_get_property *property) {
	if (property->prop_id == LINK_STATUS_ID) {
		unlink("/run/bad-link");
	} else if (property->prop_id != ORIENTATION_ID) {
		return false;
	}
	snprintf(property->name, sizeof property->name, "%s",
	         property->prop_id == LINK_STATUS_ID ? "link-status" : "panel orientation");
	return true;
}

int ioctl(int fd, unsigned long request, ...) {
	va_list arguments;
	va_start(arguments, request);
	void *argument = va_arg(arguments, void *);
	va_end(arguments);
	int cause = refusal(request, argument);
	if (cause) {
		errno = cause;
		return -1;
	}
	if ((unsigned)request == DRM_IOCTL_MODE_OBJ_GETPROPERTIES) {
		return get_properties(fd, argument);
	}
	if ((unsigned)request == DRM_IOCTL_MODE_GETPROPERTY && names_property(argument)) {
		return 0;
	}
	int result = (int)syscall(SYS_ioctl, fd, request, argument);
	if (request == FBIOGET_FSCREENINFO && wanted("directcolor")) {
		((struct fb_fix_screeninfo *)argument)->visual = FB_VISUAL_DIRECTCOLOR;
	}
	return result;
}
