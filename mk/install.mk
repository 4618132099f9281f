# make install and make uninstall; the generated manual; make demo.

# scanout finds the runner from its own folder, so that both can be moved together.
runnerdir = $(dir $(patsubst %/,%,$(bindir)))libexec/scanout
datadir = $(datarootdir)
pkgdatadir = $(datadir)/scanout
examplesdir = $(pkgdatadir)/examples
bashcompletiondir = $(datadir)/bash-completion/completions
# Debian's zsh looks in site-functions only under /usr/local.
zshcompletiondir = $(datadir)/zsh/$(if $(filter /usr,$(prefix)),vendor-completions,site-functions)
fishcompletiondir = $(datadir)/fish/vendor_completions.d

INSTALL_PROGRAM = $(INSTALL)
INSTALL_DATA = $(INSTALL) -m 644

# The generator runs here, even when the programs are built for another machine.
CC_FOR_BUILD = cc
GENERATOR_SOURCES = $(wildcard client/manual/*.c) client/command/describe.c client/command/usage.c \
	$(addprefix protocol/,$(addsuffix .c,base64 buffer color encode error fields json_writer \
		number op_table ops utf8 words))
PAGES = scanout.1 scanout-protocol.7 scanoutd.8
GENERATED = $(addprefix $(BUILD)/manual/,$(PAGES) schema.json reference.md ops.py)

$(BUILD)/manual/generate: $(GENERATOR_SOURCES) $(wildcard client/*/*.h protocol/*.h protocol/*/*.h)
	@mkdir -p $(@D)
	$(call step,CC,$@) $(CC_FOR_BUILD) -std=gnu11 -D_GNU_SOURCE -I. -o $@ $(GENERATOR_SOURCES) -lm

$(BUILD)/manual/%: client/manual/%.in $(BUILD)/manual/generate Makefile
	$(call step,GEN,$@) sed 's/@VERSION@/$(VERSION)/' $< | $(BUILD)/manual/generate >$@.new && \
		mv $@.new $@

all: $(GENERATED)

.PHONY: reference
reference: $(BUILD)/manual/reference.md
	cp $< docs/reference.md

.PHONY: python-ops
python-ops: $(BUILD)/manual/ops.py
	cp $< client/python/scanout/_ops.py

EXAMPLE_PROGRAMS = $(wildcard client/examples/*.sh client/examples/*.py)
EXAMPLE_DATA = $(filter-out $(EXAMPLE_PROGRAMS),$(wildcard client/examples/*.*))
EXAMPLE_FOLDERS = $(patsubst client/examples/%/.,%,$(wildcard client/examples/*/.))
example_files = $(wildcard client/examples/$1/*.*)

installed_page = "$(DESTDIR)$(mandir)/man$(subst .,,$(suffix $1))/$1"

# Folders are filled in here, since prefix may be given to make install alone.
define install_page
sed 's|@pkgdatadir@|$(pkgdatadir)|' $(BUILD)/manual/$1 | \
	$(INSTALL_DATA) -D /dev/stdin $(call installed_page,$1)

endef

.PHONY: install install-strip uninstall
install: all
	$(INSTALL_PROGRAM) -D -t "$(DESTDIR)$(bindir)" $(BUILD)/scanoutd $(BUILD)/scanout
	$(INSTALL_PROGRAM) -D -t "$(DESTDIR)$(runnerdir)" $(BUILD)/scanout-runner
	$(foreach page,$(PAGES),$(call install_page,$(page)))
	$(INSTALL_DATA) -D -t "$(DESTDIR)$(pkgdatadir)" $(BUILD)/manual/schema.json
	$(INSTALL) -D -t "$(DESTDIR)$(examplesdir)" $(EXAMPLE_PROGRAMS)
	$(INSTALL_DATA) -t "$(DESTDIR)$(examplesdir)" $(EXAMPLE_DATA)
	$(foreach folder,$(EXAMPLE_FOLDERS),\
		$(INSTALL_DATA) -D -t "$(DESTDIR)$(examplesdir)/$(folder)" $(call example_files,$(folder)) &&) :
	$(INSTALL_DATA) -D client/completion/scanout.bash "$(DESTDIR)$(bashcompletiondir)/scanout"
	$(INSTALL_DATA) -D -t "$(DESTDIR)$(zshcompletiondir)" client/completion/_scanout
	$(INSTALL_DATA) -D -t "$(DESTDIR)$(fishcompletiondir)" client/completion/scanout.fish

install-strip: install
	$(STRIP) "$(DESTDIR)$(bindir)/scanoutd" "$(DESTDIR)$(bindir)/scanout" \
		"$(DESTDIR)$(runnerdir)/scanout-runner"

uninstall:
	rm -f "$(DESTDIR)$(bindir)/scanoutd" "$(DESTDIR)$(bindir)/scanout" \
		"$(DESTDIR)$(runnerdir)/scanout-runner" \
		$(foreach page,$(PAGES),$(call installed_page,$(page))) \
		"$(DESTDIR)$(pkgdatadir)/schema.json" "$(DESTDIR)$(bashcompletiondir)/scanout" \
		"$(DESTDIR)$(zshcompletiondir)/_scanout" "$(DESTDIR)$(fishcompletiondir)/scanout.fish" \
		$(patsubst client/examples/%,"$(DESTDIR)$(examplesdir)/%",\
			$(EXAMPLE_PROGRAMS) $(EXAMPLE_DATA) \
			$(foreach folder,$(EXAMPLE_FOLDERS),$(call example_files,$(folder))))
	for folder in $(EXAMPLE_FOLDERS:%="$(DESTDIR)$(examplesdir)/%") \
			"$(DESTDIR)$(examplesdir)" "$(DESTDIR)$(pkgdatadir)" \
			"$(DESTDIR)$(runnerdir)"; do \
		[ ! -d "$$folder" ] || rmdir --ignore-fail-on-non-empty "$$folder"; \
	done

# Debian's Python has one folder for all its versions under /usr, and one for each elsewhere.
python_version = $(shell $(PYTHON) -c 'import sys; print("%d.%d" % sys.version_info[:2])' 2>/dev/null)
pythondir = $(prefix)/lib/python$(if $(filter /usr,$(prefix)),3,$(or $(python_version),3))/dist-packages
PYTHON_MODULE = $(wildcard client/python/scanout/*.py) client/python/scanout/py.typed

.PHONY: install-python uninstall-python
install: install-python
install-python:
	$(INSTALL_DATA) -D -t "$(DESTDIR)$(pythondir)/scanout" $(PYTHON_MODULE)

uninstall: uninstall-python
uninstall-python:
	rm -rf "$(DESTDIR)$(pythondir)/scanout"

# The manual keeps the layout that it has here, so that its links work.
DOC_FOLDERS = docs/images docs .
doc_files = $(wildcard $1/*.md $1/*.png)

.PHONY: install-docs uninstall-docs
install: install-docs
install-docs:
	$(foreach folder,$(DOC_FOLDERS),\
		$(INSTALL_DATA) -D -t "$(DESTDIR)$(docdir)/$(folder)" $(call doc_files,$(folder)) &&) :

uninstall: uninstall-docs
uninstall-docs:
	rm -f $(patsubst %,"$(DESTDIR)$(docdir)/%",$(foreach folder,$(DOC_FOLDERS),$(call doc_files,$(folder))))
	rmdir $(patsubst %,"$(DESTDIR)$(docdir)/%",$(subst .,/,$(DOC_FOLDERS))) 2>/dev/null || :

# OUTPUT=headless leaves any display alone.
.PHONY: demo
demo: all
	@client/demo.sh $(BUILD) $(OUTPUT)

.PHONY: gallery
gallery: all
	client/gallery.sh $(BUILD) docs/images
