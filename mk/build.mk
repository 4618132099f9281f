# The daemon, the CLI, and the runner, which is the CLI with client/runner/ linked in.

pkg_config = $(shell $(PKG_CONFIG) $1 $(call part,1,$2) 2>/dev/null)
# libcurl names the folder of libc's own headers, which would mislead the tests' other compilers.
LIBC_FOLDER := /usr/include/$(shell $(CC) -print-multiarch 2>/dev/null)
LIBRARY_CFLAGS := $(patsubst -I%,-isystem %,$(filter-out -I$(LIBC_FOLDER),\
	$(call pkg_config,--cflags,$(MODULE_LIBRARIES))))
link_flags = $(call pkg_config,--libs,$(call modules,$1)) \
	$(addprefix -l,$(call part,1,$(call plain,$1))) -lm -pthread
CLIENT_LIBS := $(call pkg_config,--libs,$(CLIENT_LIBRARIES)) -lm
RUNNER_LIBS := $(call link_flags,$(RUNNER_LIBRARIES))
DAEMON_LIBS := $(call link_flags,$(DAEMON_LIBRARIES))

WARNINGS = -Wall -Wextra -Wno-unused-parameter -Wno-missing-field-initializers -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla \
	$(if $(CI),-Werror)
# Without contraction, every kernel set rounds alike.
PROJECT_CFLAGS = -std=gnu11 -ffp-contract=off -fno-math-errno $(WARNINGS) \
	-D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -DSCANOUT_VERSION='"$(VERSION)"' -I. -Idaemon \
	$(LIBRARY_CFLAGS)

objects = $(patsubst %.c,$(BUILD)/obj/%.o,$1)
PROTOCOL_SOURCES = $(wildcard protocol/*.c)
CLIENT_SOURCES = $(filter-out client/cli/main.c client/cli/handover.c client/manual/% client/runner/%,\
	$(wildcard client/*/*.c client/*/*/*.c))
RUNNER_SOURCES = $(filter-out client/runner/without/% $(LEFT_OUT),\
	$(wildcard client/runner/*.c client/runner/*/*.c client/runner/*/*/*.c)) $(call stand_ins,client/runner)
DAEMON_SOURCES = $(filter-out daemon/main.c daemon/without/% $(LEFT_OUT),\
	$(wildcard daemon/*.c daemon/*/*.c daemon/*/*/*.c daemon/*/*/*/*.c)) $(call stand_ins,daemon)

lower = $(shell echo $1 | tr A-Z a-z)
LEFT_OUT = $(foreach name,$(SWITCHES_OFF),$($(name).sources))
stand_ins = $(wildcard $(patsubst %,$1/without/%.c,$(call lower,$(SWITCHES_OFF))))

$(call objects,daemon/version.c): $(BUILD)/switches-off Makefile
$(call objects,daemon/version.c) $(BUILD)/tidy/daemon/version.ok: private PROJECT_CFLAGS += \
	$(VERSION_FLAGS)
VERSION_FLAGS = -DSWITCHES_ON='"$(or $(call lower,$(SWITCHES_ON)),nothing)"' \
	-DSWITCHES_OFF='"$(or $(call lower,$(SWITCHES_OFF)),nothing)"'

# The assembler includes these, so the compiler does not list them.
$(call objects,client/runner/expressions/functions.c): $(wildcard client/runner/*/*.jq)
$(call objects,client/runner/view/view.c): client/runner/view/page.html
$(call objects,client/cli/new.c): $(wildcard client/examples/*.scanout)

# This file alone is built for ARMv7, and is used only where the processor has NEON.
$(call objects,daemon/raster/kernels/neon.c): private PROJECT_CFLAGS += \
	$(if $(filter arm%eabihf,$(shell $(CC) -dumpmachine)),-march=armv7-a -mfpu=neon)

# Prints a short line for each step; V=1 prints the commands.
step = $(if $(V),,@printf '  %-4s %s\n' $1 $2;)
LINK = $(call step,LD,$@) $(CC) $(CFLAGS) -Wl,--as-needed $(LDFLAGS) -o $@ \
	-Wl,--start-group $^ -Wl,--end-group

$(BUILD)/obj/%.o: %.c | libraries
	@mkdir -p $(@D)
	$(call step,CC,$<) $(CC) $(PROJECT_CFLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

# Archives, so that tests link the very objects that the programs do.
$(BUILD)/protocol.a: $(call objects,$(PROTOCOL_SOURCES))
$(BUILD)/client.a: $(call objects,$(CLIENT_SOURCES))
$(BUILD)/runner.a: $(call objects,$(RUNNER_SOURCES)) $(BUILD)/switches-off
$(BUILD)/daemon.a: $(call objects,$(DAEMON_SOURCES))
$(BUILD)/%.a:
	@mkdir -p $(@D) && rm -f $@
	$(call step,AR,$@) $(AR) qcs $@ $(filter %.o,$^)

$(BUILD)/scanoutd: $(call objects,daemon/main.c) $(BUILD)/daemon.a $(BUILD)/protocol.a
	$(LINK) $(DAEMON_LIBS) $(LDLIBS)

$(BUILD)/scanout: $(call objects,client/cli/main.c client/cli/handover.c) $(BUILD)/client.a \
		$(BUILD)/protocol.a
	$(LINK) $(CLIENT_LIBS) $(LDLIBS)

$(BUILD)/scanout-runner: $(call objects,client/cli/main.c) $(BUILD)/runner.a $(BUILD)/client.a \
		$(BUILD)/protocol.a
	$(LINK) $(RUNNER_LIBS) $(LDLIBS)

.PHONY: clean
clean:
	rm -rf $(BUILD)

.SECONDARY:
-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
