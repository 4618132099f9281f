/*
 * Preloaded into the daemon, this makes QEMU's cards behave like ones that it does not emulate.
 * $FAULTS names the ways in which they should, separated by commas.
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

static bool is_modeset(unsigned request, const void *argument) {
	return request == DRM_IOCTL_MODE_SETCRTC ||
	       (request == DRM_IOCTL_MODE_ATOMIC &&
	        ((const struct drm_mode_atomic *)argument)->flags == DRM_MODE_ATOMIC_ALLOW_MODESET);
}

static void *pointer_from(uint64_t address) {
	return (void *)(uintptr_t)address; // NOLINT
}

/* The width of the mode that the call sets or tests, or 0. An atomic call's came in a blob before.
 */
static int mode_width(unsigned request, const void *argument) {
	static _Thread_local int blob_width;
	if (request == DRM_IOCTL_MODE_CREATEPROPBLOB) {
		const struct drm_mode_create_blob *blob = argument;
		const struct drm_mode_modeinfo *mode = pointer_from(blob->data);
		blob_width = blob->length == sizeof *mode ? mode->hdisplay : 0;
	}
	return request == DRM_IOCTL_MODE_SETCRTC
	           ? ((const struct drm_mode_crtc *)argument)->mode.hdisplay
	       : request == DRM_IOCTL_MODE_ATOMIC ? blob_width
	                                          : 0;
}

/* Logs a line for each modeset, and one with the clips of each DirtyFB call and each flip. */
static void trace(unsigned request, const void *argument) {
	const struct drm_mode_fb_dirty_cmd *dirty = argument;
	const struct drm_mode_create_blob *blob = argument;
	if (is_modeset(request, argument)) {
		fputs("trace: modeset\n", stderr);
	} else if (request == DRM_IOCTL_MODE_DIRTYFB) {
		const struct drm_clip_rect *clips = pointer_from(dirty->clips_ptr);
		fputs("trace: dirty", stderr);
		for (uint32_t i = 0; i < dirty->num_clips; i++) {
			fprintf(stderr, " %d,%d,%d,%d", clips[i].x1, clips[i].y1, clips[i].x2, clips[i].y2);
		}
		fputc('\n', stderr);
	} else if (request == DRM_IOCTL_MODE_CREATEPROPBLOB &&
	           blob->length % sizeof(struct drm_mode_rect) == 0) {
		const struct drm_mode_rect *clips = pointer_from(blob->data);
		fputs("trace: flip", stderr);
		for (uint32_t i = 0; i < blob->length / sizeof *clips; i++) {
			fprintf(stderr, " %d,%d,%d,%d", clips[i].x1, clips[i].y1, clips[i].x2, clips[i].y2);
		}
		fputc('\n', stderr);
	}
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
	if (mode_width(request, argument) > 640 && strikes("small-modes")) {
		return EINVAL;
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
		uint32_t *ids = pointer_from(all->props_ptr);
		uint64_t *values = pointer_from(all->prop_values_ptr);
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

/* The fault is written driver=NAME. libdrm asks for the name's length first, and then for the name.
 */
static void rename_driver(struct drm_version *version) {
	const char *name = strstr(getenv("FAULTS") ?: "driver=", "driver=") + strlen("driver=");
	version->name_len = strcspn(name, ",");
	if (version->name) {
		memcpy(version->name, name, version->name_len);
	}
}

static void disguise_connector(struct drm_mode_get_connector *connector) {
	/* The composite output of a Raspberry Pi cannot tell whether it has a monitor. */
	if (connector->connector_type == DRM_MODE_CONNECTOR_VGA && wanted("composite")) {
		connector->connector_type = DRM_MODE_CONNECTOR_Composite;
		connector->connection = DRM_MODE_UNKNOWNCONNECTION;
	} else if (wanted("spi")) {
		connector->connector_type = DRM_MODE_CONNECTOR_SPI;
	}
}

/* Changes what the kernel has answered. */
static void disguise(unsigned request, void *argument) {
	struct drm_get_cap *cap = argument;
	if (request == FBIOGET_FSCREENINFO && wanted("directcolor")) {
		((struct fb_fix_screeninfo *)argument)->visual = FB_VISUAL_DIRECTCOLOR;
	} else if (request == DRM_IOCTL_VERSION && wanted("driver=")) {
		rename_driver(argument);
	} else if (request == DRM_IOCTL_MODE_GETCONNECTOR) {
		disguise_connector(argument);
	} else if (request == DRM_IOCTL_GET_CAP && cap->capability == DRM_CAP_DUMB_PREFERRED_DEPTH &&
	           wanted("no-depth")) {
		cap->value = 0;
	}
}

int ioctl(int fd, unsigned long request, ...) {
	va_list arguments;
	va_start(arguments, request);
	void *argument = va_arg(arguments, void *);
	va_end(arguments);
	if (wanted("trace")) {
		trace(request, argument);
	}
	/* A modeset takes as long as a test wants, as it takes seconds on electronic paper. */
	while (is_modeset(request, argument) && access("/run/slow-modeset", F_OK) == 0) {
		usleep(20000);
	}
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
	if (result == 0) {
		disguise(request, argument);
	}
	return result;
}
