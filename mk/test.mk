# make check is the quick part; make test runs everything. pytest runs both.

# Debian's own Python, which sees the python3-* packages.
PYTHON = /usr/bin/python3
PYTEST = $(PYTHON) -m pytest -n $(shell nproc) --dist loadgroup
SANITIZE = -O1 -g -fno-omit-frame-pointer -fsanitize=address,undefined,float-cast-overflow \
	-fno-sanitize-recover=all

UNIT_PROGRAMS = $(patsubst tests/%.c,$(BUILD)/%,$(wildcard tests/unit/test_*.c))
UNIT_SUPPORT = $(filter-out tests/unit/test_%,$(wildcard tests/unit/*.c))

$(BUILD)/unit-support.a: $(call objects,$(UNIT_SUPPORT))
$(BUILD)/unit/%: $(BUILD)/obj/tests/unit/%.o $(BUILD)/unit-support.a $(BUILD)/client.a \
		$(BUILD)/daemon.a $(BUILD)/protocol.a
	@mkdir -p $(@D)
	$(LINK) $(DAEMON_LIBS) $(LDLIBS)

.PHONY: test-programs sanitized check test
test-programs: all $(UNIT_PROGRAMS)

sanitized:
	@$(MAKE) BUILD=$(BUILD)/asan CFLAGS='$(SANITIZE)' test-programs

check: test-programs
	$(PYTEST) --build=$(BUILD) -m 'not slow' tests/unit tests/e2e

test: test-programs sanitized
	$(PYTEST) --build=$(BUILD) --build=$(BUILD)/asan tests
