VERSION = 0.1.0

prefix = /usr/local
exec_prefix = $(prefix)
bindir = $(exec_prefix)/bin
datarootdir = $(prefix)/share

CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config
INSTALL = install
BUILD = build

ifeq ($(MAKELEVEL)$(filter -j%,$(MAKEFLAGS)),0)
MAKEFLAGS += -j$(shell nproc)
endif
MAKEFLAGS += --no-print-directory --no-builtin-rules

.PHONY: all
all: $(BUILD)/scanoutd $(BUILD)/scanout

include mk/switches.mk mk/deps.mk

# `make deps GOAL` must install before GOAL looks for a library, so GOAL gets a make of its own.
ifneq ($(and $(filter deps,$(MAKECMDGOALS)),$(filter-out deps,$(MAKECMDGOALS))),)
LATER_GOALS = $(filter-out deps,$(MAKECMDGOALS))
.PHONY: $(LATER_GOALS) after-deps
$(LATER_GOALS): after-deps ; @:
after-deps: deps
	@$(MAKE) $(LATER_GOALS)
$(BUILD)/scanoutd $(BUILD)/scanout: after-deps ; @:
else
include mk/build.mk mk/install.mk mk/test.mk mk/lint.mk
include mk/neon.mk mk/bench.mk
include mk/fuzz.mk mk/limits.mk
include mk/systemd.mk mk/vm.mk
endif
