# make lint checks; make format mends the layout.

tracked = $(wildcard $(shell git ls-files --cached --others --exclude-standard $1))
scripts = $(shell git grep -lE '^\#!.*$1' -- ':!*.md' ':!*.mk' ':!*.txt')

C_FILES = $(call tracked,'*.c' '*.h')
SHELL_FILES = $(sort $(call tracked,'*.sh') $(call scripts,/(ba)?sh$$) )
PYTHON_FILES = $(sort $(call tracked,'*.py') $(call scripts,python3$$))
TIDY_STAMPS = $(patsubst %.c,$(BUILD)/tidy/%.ok,$(filter %.c,$(C_FILES)))

.PHONY: lint lint-format lint-tidy lint-scripts format
lint: lint-format lint-scripts
	@$(MAKE) lint-tidy LINTING=1

lint-format:
	@clang-format --dry-run --Werror $(C_FILES)

lint-scripts:
	shellcheck $(SHELL_FILES)
	flake8 $(PYTHON_FILES)
	mypy --strict --cache-dir $(BUILD)/mypy $(filter-out tests/%,$(PYTHON_FILES))

lint-tidy: $(if $(LINTING),$(TIDY_STAMPS))

# A ninth of the analyzer's usual effort for each function, so that CI ends in time.
TIDY_FLAGS = -fno-caret-diagnostics -Xclang -analyzer-config -Xclang max-nodes=25000

# The object stands in for the file's headers, and compiling it is the type check.
$(BUILD)/tidy/%.ok: %.c $(BUILD)/obj/%.o .clang-tidy
	@mkdir -p $(@D)
	$(call step,TIDY,$<) clang-tidy --quiet $< -- $(PROJECT_CFLAGS) $(TIDY_FLAGS)
	@touch $@

format:
	@clang-format -i $(C_FILES)
