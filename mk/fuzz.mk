# make fuzz: each libFuzzer target in tests/fuzz, under ASan and UBSan, for FUZZ_SECONDS.
# make fuzz-line runs one. What they learn and what they find is kept in $(BUILD)/fuzz.

FUZZ_CC = clang
FUZZ_SECONDS = 300
FUZZERS = $(patsubst tests/fuzz/%.c,%,$(filter-out tests/fuzz/rig.c,$(wildcard tests/fuzz/*.c)))

# Tracing each comparison would make the pixel loops and "did you mean" crawl, and teach nothing.
$(BUILD)/obj/daemon/raster/%.o $(BUILD)/obj/daemon/text/%.o \
$(BUILD)/obj/daemon/images/%.o $(BUILD)/obj/protocol/words.o $(BUILD)/obj/protocol/ops.o: \
	CPPFLAGS += $(FUZZ_LOOP_FLAGS)

$(BUILD)/fuzz-rig.a: $(call objects,tests/fuzz/rig.c)
$(BUILD)/fuzz-%: $(BUILD)/obj/tests/fuzz/%.o $(BUILD)/fuzz-rig.a $(BUILD)/runner.a \
		$(BUILD)/client.a $(BUILD)/daemon.a $(BUILD)/protocol.a
	$(LINK) -fsanitize=fuzzer $(DAEMON_LIBS) $(RUNNER_LIBS) $(LDLIBS)

.PHONY: fuzzers fuzz $(FUZZERS:%=fuzz-%)
fuzzers:
	@$(MAKE) -s BUILD=$(BUILD)/fuzz CC='$(FUZZ_CC)' CFLAGS='$(SANITIZE) -fsanitize=fuzzer-no-link' \
		FUZZ_LOOP_FLAGS=-fno-sanitize-coverage=trace-cmp $(FUZZERS:%=$(BUILD)/fuzz/fuzz-%)

fuzz: $(FUZZERS:%=fuzz-%)
$(FUZZERS:%=fuzz-%): fuzz-%: fuzzers
	$(PYTHON) tests/fuzz/run.py $(BUILD)/fuzz $* -max_total_time=$(FUZZ_SECONDS)

test: fuzzers
