# What the build and the tests need, and `make deps`, which installs it on Debian.

# Each library is MODULE:PACKAGE, its pkg-config name and the Debian package that has it.
CLIENT_LIBRARIES = libcjson:libcjson-dev
DAEMON_LIBRARIES = $(CLIENT_LIBRARIES) libevent_core:libevent-dev
DAEMON_LIBRARIES += libdrm:libdrm-dev libudev:libudev-dev libevdev:libevdev-dev
DAEMON_LIBRARIES += libsystemd:libsystemd-dev zlib:zlib1g-dev
DAEMON_LIBRARIES += freetype2:libfreetype-dev harfbuzz:libharfbuzz-dev fribidi:libfribidi-dev
DAEMON_LIBRARIES += fontconfig:libfontconfig-dev libqrencode:libqrencode-dev
DAEMON_LIBRARIES += libpng:libpng-dev libjpeg:libjpeg-dev libwebp:libwebp-dev libexif:libexif-dev
DAEMON_LIBRARIES += libwebpdemux:libwebp-dev
# These ship no pkg-config file on Debian 12: LIBRARY:HEADER:PACKAGE.
PLAIN_LIBRARIES = gif:gif_lib.h:libgif-dev unibreak:linebreak.h:libunibreak-dev

part = $(foreach entry,$2,$(word $1,$(subst :, ,$(entry))))

BUILD_PACKAGES = gcc libc6-dev pkg-config
BUILD_PACKAGES += $(call part,2,$(DAEMON_LIBRARIES)) $(call part,3,$(PLAIN_LIBRARIES))
BUILD_PACKAGES += fonts-inter fonts-dejavu-core fonts-noto-color-emoji tzdata

CHECK_PACKAGES = python3-pytest python3-pytest-xdist python3-numpy python3-pil python3-cairo
CHECK_PACKAGES += jq socat
CHECK_PACKAGES += zbar-tools fontconfig fonts-wqy-microhei
CHECK_PACKAGES += $(DEMO_PACKAGES) python3-jsonschema groff-base locales zsh fish

DEMO_PACKAGES = procps

TEST_PACKAGES = $(CHECK_PACKAGES)
TEST_PACKAGES += qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross

TEST_PACKAGES += qemu-system-x86 busybox-static cpio kmod fbset kbd systemd udev dbus
TEST_PACKAGES += $(DEB_PACKAGES) lintian
# Unpacked into ~/.cache for the tests' virtual machine. Installing it could change how this one boots.
GUEST_KERNEL_PACKAGE = linux-image-amd64

DEB_PACKAGES = dpkg-dev git

TEST_PACKAGES += mosquitto mosquitto-clients
TEST_PACKAGES += $(FUZZ_PACKAGES)
FUZZ_PACKAGES = clang libclang-rt-dev llvm

TEST_PACKAGES += $(LINT_PACKAGES)

BENCH_PACKAGES = libcairo2-dev

LINT_PACKAGES = $(BENCH_PACKAGES)
LINT_PACKAGES += git clang-format clang-tidy shellcheck flake8 mypy

for_goal = $(if $(filter $1,$(MAKECMDGOALS)),$2)
PACKAGES = $(BUILD_PACKAGES)
PACKAGES += $(call for_goal,demo,$(DEMO_PACKAGES))
PACKAGES += $(call for_goal,check,$(CHECK_PACKAGES))
PACKAGES += $(call for_goal,test,$(TEST_PACKAGES))
PACKAGES += $(call for_goal,deb,$(DEB_PACKAGES))
PACKAGES += $(call for_goal,bench,$(BENCH_PACKAGES))
PACKAGES += $(call for_goal,fuzz fuzz-%,$(FUZZ_PACKAGES))
PACKAGES += $(call for_goal,lint,$(LINT_PACKAGES))

AS_ROOT = $(if $(filter 0,$(shell id -u)),,sudo)

FETCH_KERNEL = /usr/bin/python3 tests/vm/kernel.py $(GUEST_KERNEL_PACKAGE)

.PHONY: deps
deps:
	@missing=$$(for package in $(sort $(PACKAGES)); do \
		dpkg-query -W -f '$${Status}' $$package 2>/dev/null | grep -q 'ok installed' || \
			echo $$package; \
	done); \
	if [ -n "$$missing" ]; then \
		echo Installing $$missing; \
		$(AS_ROOT) apt-get -q update && \
		$(AS_ROOT) env DEBIAN_FRONTEND=noninteractive \
			apt-get -q install -y --no-install-recommends $$missing; \
	fi
	@$(call for_goal,test,$(FETCH_KERNEL) || { $(AS_ROOT) apt-get -q update; $(FETCH_KERNEL); } || :)

# Names what is missing before the compiler trips over it.
.PHONY: libraries
libraries:
	@command -v $(firstword $(PKG_CONFIG)) >/dev/null || \
		{ echo "$(PKG_CONFIG) is missing: run 'make deps'" >&2; exit 1; }
	@status=0; \
	lack() { echo "$$1 is missing (Debian: $$2): run 'make deps'" >&2; status=1; }; \
	$(PKG_CONFIG) --exists $(call part,1,$(DAEMON_LIBRARIES)) || \
	for entry in $(DAEMON_LIBRARIES); do \
		$(PKG_CONFIG) --exists $${entry%:*} || lack $${entry%:*} $${entry#*:}; \
	done; \
	for entry in $(PLAIN_LIBRARIES); do \
		rest=$${entry#*:}; \
		$(CC) $(CPPFLAGS) -E -include $${rest%:*} -x c /dev/null >/dev/null 2>&1 || \
			lack lib$${entry%%:*} $${rest#*:}; \
	done; \
	exit $$status
