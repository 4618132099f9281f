# What the build and the tests need, and `make deps`, which installs it on Debian.

# The libraries that every build needs. mk/switches.mk has the others, and explains the notation.
CLIENT_LIBRARIES = libcjson:libcjson-dev
DAEMON_LIBRARIES = $(CLIENT_LIBRARIES) libevent_core:libevent-dev libdrm:libdrm-dev
DAEMON_LIBRARIES += $(call switched_libraries,daemon/%)
RUNNER_LIBRARIES = $(CLIENT_LIBRARIES) libevent_core:libevent-dev $(call switched_libraries,client/%)
switched_libraries = $(foreach name,$(SWITCHES_ON),$(if $(filter $1,$($(name).sources)),$($(name).libraries)))

part = $(foreach entry,$2,$(word $1,$(subst :, ,$(entry))))
plain = $(foreach entry,$1,$(if $(call part,3,$(entry)),$(entry)))
modules = $(filter-out $(call plain,$1),$1)
PLAIN_LIBRARIES = $(call plain,$(DAEMON_LIBRARIES) $(RUNNER_LIBRARIES))
MODULE_LIBRARIES = $(sort $(call modules,$(DAEMON_LIBRARIES) $(RUNNER_LIBRARIES)))
LIBRARY_PACKAGES = $(sort $(call part,2,$(MODULE_LIBRARIES)) $(call part,3,$(PLAIN_LIBRARIES)))

OWN_ARCH = $(shell dpkg --print-architecture)
IS_DEBIAN_13 = $(filter 13.%,$(file </etc/debian_version))

BUILD_PACKAGES = gcc libc6-dev pkgconf ca-certificates $(LIBRARY_PACKAGES)
BUILD_PACKAGES += $(if $(filter TEXT,$(SWITCHES_ON)),$(TEXT_PACKAGES))
TEXT_PACKAGES = fonts-inter fonts-dejavu-core fonts-noto-color-emoji tzdata
TEXT_PACKAGES += fonts-material-design-icons-iconfont fonts-materialdesignicons-webfont

CHECK_PACKAGES = python3-pytest python3-pytest-xdist python3-numpy python3-pil python3-cairo
CHECK_PACKAGES += jq socat iproute2 curl openssl python3-recurring-ical-events python3-feedparser
CHECK_PACKAGES += libfaketime git python3-pip python3-setuptools python3-wheel
CHECK_PACKAGES += zbar-tools fontconfig fonts-wqy-microhei
CHECK_PACKAGES += fonts-font-awesome fonts-powerline fonts-tlwg-loma-otf libvips-tools ffmpeg
# The tests write HEIC and AVIF files, for which Debian 13 has packages of their own.
CHECK_PACKAGES += $(if $(IS_DEBIAN_13),libheif-plugin-x265 libheif-plugin-aomenc)
CHECK_PACKAGES += $(DEMO_PACKAGES) python3-jsonschema groff-base locales zsh fish

DEMO_PACKAGES = procps

TEST_PACKAGES = $(CHECK_PACKAGES) chromium chromium-driver python3-selenium
TEST_PACKAGES += $(DEB_PACKAGES) lintian musl-tools

# The tests that emulate another machine run on amd64 alone, and skip elsewhere.
if_amd64 = $(if $(filter amd64,$(OWN_ARCH)),$1)
TEST_PACKAGES += $(call if_amd64,$(EMULATION_PACKAGES))
EMULATION_PACKAGES = qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross
EMULATION_PACKAGES += $(ARMHF_PACKAGES)
EMULATION_PACKAGES += qemu-system-x86 busybox-static cpio kmod fbset kbd systemd udev dbus
ARMHF_PACKAGES = qemu-user gcc-arm-linux-gnueabihf libc6-dev-armhf-cross

DEB_PACKAGES = build-essential debhelper git
DEB_PACKAGES += $(if $(FOREIGN_ARCH),crossbuild-essential-$(FOREIGN_ARCH) \
	$(addsuffix :$(FOREIGN_ARCH),libc6-dev pkgconf $(LIBRARY_PACKAGES)))
FOREIGN_ARCH = $(if $(DEB_ARCH),$(filter-out $(OWN_ARCH),$(DEB_ARCH)))

# Debian starts these as it installs them. The tests run their own, so `make deps` turns off any
# that it has just installed.
SERVICE_PACKAGES = mosquitto prometheus prometheus-node-exporter victoria-metrics
TEST_PACKAGES += $(SERVICE_PACKAGES) mosquitto-clients
TEST_PACKAGES += $(FUZZ_PACKAGES)
FUZZ_PACKAGES = clang llvm $(if $(IS_DEBIAN_13_ARMHF),libclang-rt-19-dev,libclang-rt-dev)
# There, the package with no version in its name is missing.
IS_DEBIAN_13_ARMHF = $(and $(filter armhf,$(OWN_ARCH)),$(IS_DEBIAN_13))

TEST_PACKAGES += $(LINT_PACKAGES)

BENCH_PACKAGES = libcairo2-dev python3-cairo python3-numpy python3-pil

LINT_PACKAGES = $(BENCH_PACKAGES)
LINT_PACKAGES += git clang-format clang-tidy shellcheck flake8 mypy

for_goal = $(if $(filter $1,$(MAKECMDGOALS)),$2)
PACKAGES = $(BUILD_PACKAGES)
PACKAGES += $(call for_goal,demo,$(DEMO_PACKAGES))
PACKAGES += $(call for_goal,gallery,$(DEMO_PACKAGES) libvips-tools)
PACKAGES += $(call for_goal,check,$(CHECK_PACKAGES))
PACKAGES += $(call for_goal,test,$(TEST_PACKAGES))
PACKAGES += $(call for_goal,musl,musl-tools)
PACKAGES += $(call for_goal,armhf,$(ARMHF_PACKAGES))
PACKAGES += $(call for_goal,deb,$(DEB_PACKAGES))
PACKAGES += $(call for_goal,bench,$(BENCH_PACKAGES))
PACKAGES += $(call for_goal,fuzz fuzz-%,$(FUZZ_PACKAGES))
PACKAGES += $(call for_goal,lint,$(LINT_PACKAGES))

AS_ROOT = $(if $(filter 0,$(shell id -u)),,sudo)

# Unpacked into ~/.cache for the tests' virtual machine. Installing it could change how this one boots.
FETCH_KERNEL = /usr/bin/python3 tests/vm/kernel.py

# The libraries for armhf, unpacked beside that kernel. Another list or release gets another folder.
SYSROOT_PACKAGES = libc6-dev $(LIBRARY_PACKAGES)
SYSROOT := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/scanout/armhf-$(firstword $(shell \
	echo $(SYSROOT_PACKAGES) | cat - /etc/os-release 2>/dev/null | cksum))
FETCH_SYSROOT = [ -d $(SYSROOT) ] || tests/portability/sysroot.sh armhf $(SYSROOT) $(SYSROOT_PACKAGES)

.PHONY: deps
deps:
	@missing=$$(for package in $(sort $(PACKAGES)); do \
		dpkg-query -W -f '$${Status}' $$package 2>/dev/null | grep -q 'ok installed' || \
			echo $$package; \
	done); \
	if [ -n "$$missing" ]; then \
		echo Installing $$missing; \
		$(if $(FOREIGN_ARCH),$(AS_ROOT) dpkg --add-architecture $(FOREIGN_ARCH) &&) \
		$(AS_ROOT) apt-get -q update && \
		$(AS_ROOT) env DEBIAN_FRONTEND=noninteractive \
			apt-get -q install -y --no-install-recommends $$missing || exit; \
		for service in $$(printf '%s\n' $$missing | grep -x $(SERVICE_PACKAGES:%=-e %)); do \
			$(AS_ROOT) invoke-rc.d $$service stop && \
			$(AS_ROOT) update-rc.d $$service disable || exit; \
		done; \
	fi
	@$(call for_goal,test,$(call if_amd64,\
		$(FETCH_KERNEL) || { $(AS_ROOT) apt-get -q update; $(FETCH_KERNEL); } || :))
	@$(call for_goal,test armhf,$(call if_amd64,$(FETCH_SYSROOT)))

# Names what is missing before the compiler trips over it.
.PHONY: libraries
libraries:
	@command -v $(firstword $(PKG_CONFIG)) >/dev/null || \
		{ echo "$(PKG_CONFIG) is missing: run 'make deps'" >&2; exit 1; }
	@status=0; \
	lack() { \
		echo "$$1 is missing (Debian: $$2): run 'make deps', or see docs/building.md" >&2; \
		status=1; \
	}; \
	$(PKG_CONFIG) --exists $(call part,1,$(MODULE_LIBRARIES)) || \
	for entry in $(MODULE_LIBRARIES); do \
		$(PKG_CONFIG) --exists $${entry%:*} || lack $${entry%:*} $${entry#*:}; \
	done; \
	for entry in $(PLAIN_LIBRARIES); do \
		rest=$${entry#*:}; \
		$(CC) $(CPPFLAGS) -E -include $${rest%:*} -x c /dev/null >/dev/null 2>&1 || \
			lack lib$${entry%%:*} $${rest#*:}; \
	done; \
	exit $$status
