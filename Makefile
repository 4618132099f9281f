VERSION = 0.3.0

# The folders have the GNU names. The commonest can be given in capitals too.
PREFIX ?= /usr/local
prefix = $(PREFIX)
exec_prefix = $(prefix)
bindir = $(or $(BINDIR),$(exec_prefix)/bin)
datarootdir = $(or $(DATADIR),$(prefix)/share)
mandir = $(or $(MANDIR),$(datarootdir)/man)
docdir = $(or $(DOCDIR),$(datarootdir)/doc/scanout)

# Units and manual pages name these folders, and a ~ that the shell left would become a folder.
ifneq ($(filter install%,$(MAKECMDGOALS)),)
$(foreach name,prefix bindir datarootdir mandir docdir,$(if $(filter-out /%,$(firstword \
	$($(name)))),$(error $(name) must be an absolute path, got "$($(name))")))
endif

CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config
STRIP ?= $(shell $(CC) -print-prog-name=strip)
INSTALL = install
BUILD = build

ifeq ($(MAKELEVEL)$(filter -j%,$(MAKEFLAGS)),0)
MAKEFLAGS += -j$(shell nproc)
endif
MAKEFLAGS += --no-print-directory --no-builtin-rules

.PHONY: all
all: $(BUILD)/scanoutd $(BUILD)/scanout $(BUILD)/scanout-runner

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
include mk/systemd.mk mk/vm.mk mk/portability.mk
endif
