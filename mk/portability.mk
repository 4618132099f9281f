# The other builds that the tests in tests/portability make, each in a folder of its own.

.PHONY: smallest musl armhf

test: smallest
smallest:
	@$(MAKE) BUILD=$(BUILD)/smallest WITH_ALL=no CFLAGS=-O1 all

# Debian has no libraries for musl, so this compiles and cannot link. The libraries' headers are
# found after musl's own, and a function that only glibc has is an undeclared one.
MUSL_FLAGS = -fsyntax-only -Werror -idirafter /usr/include \
	-idirafter /usr/include/$(shell $(CC) -print-multiarch)
MUSL_SOURCES = $(PROTOCOL_SOURCES) $(CLIENT_SOURCES) $(RUNNER_SOURCES) $(DAEMON_SOURCES) \
	client/cli/main.c client/cli/handover.c daemon/main.c \
	$(wildcard client/manual/*.c daemon/without/*.c client/runner/without/*.c)

musl: $(patsubst %.c,$(BUILD)/musl/%.ok,$(MUSL_SOURCES))
$(BUILD)/musl/daemon/version.ok: private PROJECT_CFLAGS += $(VERSION_FLAGS)
$(BUILD)/musl/%.ok: %.c $(BUILD)/obj/%.o
	@mkdir -p $(@D)
	$(call step,MUSL,$<) musl-gcc $(PROJECT_CFLAGS) $(MUSL_FLAGS) $<
	@touch $@

ARMHF_CC = arm-linux-gnueabihf-gcc --sysroot=$(SYSROOT)
ARMHF_PKG_CONFIG = env PKG_CONFIG_SYSROOT_DIR=$(SYSROOT) \
	PKG_CONFIG_LIBDIR=$(SYSROOT)/usr/lib/arm-linux-gnueabihf/pkgconfig:$(SYSROOT)/usr/share/pkgconfig \
	pkg-config

# Run its programs with qemu-arm -L $(BUILD)/armhf/sysroot.
armhf:
	@$(FETCH_SYSROOT)
	@mkdir -p $(BUILD)/armhf && ln -sfn $(SYSROOT) $(BUILD)/armhf/sysroot
	@$(MAKE) BUILD=$(BUILD)/armhf CC='$(ARMHF_CC)' PKG_CONFIG='$(ARMHF_PKG_CONFIG)' CFLAGS=-O2 \
		test-programs
