# The parts of the daemon and of the runner that a build can leave out, as in make WITH_JPEG=no.
#
# For each switch NAME, NAME.sources are the files that use NAME.libraries. With the switch off,
# without/name.c in daemon/ or client/runner/ is built in their place. A library is MODULE:PACKAGE, its
# pkg-config name and its Debian package, or LIBRARY:HEADER:PACKAGE if Debian 12 ships no pkg-config
# file for it.
# NAME.needs is a switch, earlier in this file, that must be on too.

SWITCHES += TEXT
TEXT.sources = daemon/text/%
TEXT.libraries = freetype2:libfreetype-dev harfbuzz:libharfbuzz-dev fribidi:libfribidi-dev \
	fontconfig:libfontconfig-dev unibreak:linebreak.h:libunibreak-dev

SWITCHES += PNG
PNG.sources = daemon/images/codec_png.c daemon/images/png_encoder.c
PNG.libraries = libpng:libpng-dev

SWITCHES += MARKDOWN
MARKDOWN.sources = daemon/text/markdown.c daemon/text/entities.c
MARKDOWN.libraries = md4c:libmd4c-dev
MARKDOWN.needs = TEXT

SWITCHES += THAI
THAI.sources = daemon/text/thai.c
THAI.libraries = libthai:libthai-dev
THAI.needs = TEXT

SWITCHES += JPEG
JPEG.sources = daemon/images/codec_jpeg.c
JPEG.libraries = libjpeg:libjpeg-dev

SWITCHES += WEBP
WEBP.sources = daemon/images/codec_webp.c
WEBP.libraries = libwebp:libwebp-dev libwebpdemux:libwebp-dev

SWITCHES += GIF
GIF.sources = daemon/images/codec_gif.c
GIF.libraries = gif:gif_lib.h:libgif-dev

SWITCHES += EXIF
EXIF.sources = daemon/images/exif.c
EXIF.libraries = libexif:libexif-dev

SWITCHES += ICC
ICC.sources = daemon/images/color_profile.c
ICC.libraries = lcms2:liblcms2-dev

SWITCHES += QR
QR.sources = daemon/images/qr.c
QR.libraries = libqrencode:libqrencode-dev

SWITCHES += STATE
STATE.sources = daemon/state/%
STATE.libraries = zlib:zlib1g-dev
STATE.needs = PNG

SWITCHES += SYSTEMD
SYSTEMD.sources = daemon/base/service.c
SYSTEMD.libraries = libsystemd:libsystemd-dev

SWITCHES += UDEV
UDEV.sources = daemon/output/hotplug.c daemon/output/udev_property.c
UDEV.libraries = libudev:libudev-dev

SWITCHES += INPUT
INPUT.sources = daemon/input/%
INPUT.libraries = libevdev:libevdev-dev

SWITCHES += JQ
JQ.sources = $(addprefix client/runner/expressions/,child.c functions.c program.c)
JQ.libraries = jq:jq.h:libjq-dev

SWITCHES += HTTP
HTTP.sources = client/runner/net/http.c client/runner/net/url_parse.c
HTTP.libraries = libcurl:libcurl4-openssl-dev

SWITCHES += MQTT
MQTT.sources = client/runner/net/broker%
MQTT.libraries = libmosquitto:libmosquitto-dev
MQTT.needs = HTTP

SWITCHES += ICAL
ICAL.sources = $(addprefix client/runner/formats/,component.c event.c ics.c occurrences.c \
	recurrence.c zone_names.c zones.c)
ICAL.libraries = libical:libical-dev

SWITCHES += FEED
FEED.sources = client/runner/formats/feed% client/runner/formats/html.c
FEED.libraries = expat:libexpat1-dev

SWITCHES += VIEW
VIEW.sources = client/runner/view/%
VIEW.libraries = libevent_extra:libevent-dev

# is_yes VARIABLE, DEFAULT: not empty if the variable says yes, or is unset and DEFAULT is not empty.
is_yes = $(if $($1),$(if $(filter $($1),no n 0 off OFF false NO),,$(or \
	$(filter $($1),yes y 1 on ON true YES),$(error $1 must be yes or no, got "$($1)"))),$2)

GIVEN_SWITCHES := $(foreach name,$(filter WITH_%,$(.VARIABLES)),$(if \
	$(filter command,$(origin $(name)))$(filter $(name),WITH_ALL $(SWITCHES:%=WITH_%)),$(name)))
$(foreach name,$(filter-out WITH_ALL $(SWITCHES:%=WITH_%),$(GIVEN_SWITCHES)),$(error \
	there is no switch $(name); the switches are WITH_ALL $(SWITCHES:%=WITH_%)))

lacks_need = $(filter $($1.needs),$(SWITCHES_OFF))
define decide_switch
ifeq ($(call is_yes,WITH_$1,$(if $(call lacks_need,$1),,$(call is_yes,WITH_ALL,yes))),)
SWITCHES_OFF += $1
else ifneq ($(call lacks_need,$1),)
$$(error WITH_$1=yes needs WITH_$($1.needs)=yes)
endif
endef

# A bare make install installs what was built, and does not build everything in its place.
ifeq ($(GIVEN_SWITCHES)$(filter-out install% uninstall,$(or $(MAKECMDGOALS),all)),)
SWITCHES_OFF := $(file <$(BUILD)/switches-off)
else
SWITCHES_OFF :=
$(foreach name,$(SWITCHES),$(eval $(call decide_switch,$(name))))
endif
SWITCHES_ON = $(filter-out $(SWITCHES_OFF),$(SWITCHES))

# This file changes only when a switch does, and what depends on it is then built again.
$(BUILD)/switches-off: always
	@mkdir -p $(@D)
	@echo $(SWITCHES_OFF) | cmp -s - $@ || echo $(SWITCHES_OFF) >$@
.PHONY: always
