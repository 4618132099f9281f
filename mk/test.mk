# make check is the quick part; make test runs everything. pytest runs both.

# Debian's own Python, which sees the python3-* packages.
PYTHON = /usr/bin/python3
# Many tests wait for a server or a guest, so there are more workers than processors.
PYTEST = $(PYTHON) -m pytest -n $(shell expr $$(nproc) + 2) --dist loadgroup
SANITIZE = -O1 -g1 -fno-omit-frame-pointer -fsanitize=address,undefined,float-cast-overflow \
	-fno-sanitize-recover=all

UNIT_PROGRAMS = $(patsubst tests/%.c,$(BUILD)/%,$(wildcard tests/unit/test_*.c))
UNIT_SUPPORT = $(filter-out tests/unit/test_%,$(wildcard tests/unit/*.c))

$(BUILD)/unit-support.a: $(call objects,$(UNIT_SUPPORT))
$(BUILD)/unit/%: $(BUILD)/obj/tests/unit/%.o $(BUILD)/unit-support.a $(BUILD)/runner.a \
		$(BUILD)/client.a $(BUILD)/daemon.a $(BUILD)/protocol.a
	@mkdir -p $(@D)
	$(LINK) $(DAEMON_LIBS) $(RUNNER_LIBS) $(LDLIBS)

.PHONY: test-programs sanitized thread-sanitized check test
test-programs: all $(UNIT_PROGRAMS)

sanitized:
	@$(MAKE) BUILD=$(BUILD)/asan CFLAGS='$(SANITIZE)' test-programs

# ThreadSanitizer has no 32-bit port.
thread-sanitized:
	@$(if $(filter 64,$(shell getconf LONG_BIT)),\
		$(MAKE) BUILD=$(BUILD)/tsan CFLAGS='-O1 -g1 -fsanitize=thread' $(BUILD)/tsan/scanoutd)

check: test-programs
	$(PYTEST) --build=$(BUILD) -m 'not slow' tests/unit tests/e2e

test: test-programs sanitized thread-sanitized
	$(PYTEST) --build=$(BUILD) --build=$(BUILD)/asan tests
