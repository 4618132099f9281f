# What shows that the limits hold, beyond the tests: allocations that fail, a soak, and benchmarks.

SOAK_SECONDS = 900

$(BUILD)/unit/test_allocations: LDLIBS += $(addprefix -Xlinker --wrap=,malloc calloc realloc reallocarray)

.PHONY: fail-allocations soak soak-daemon soak-run
fail-allocations:
	@$(MAKE) BUILD=$(BUILD)/asan CFLAGS='$(SANITIZE)' $(BUILD)/asan/unit/test_allocations
	$(BUILD)/asan/unit/test_allocations --all

soak:
	@$(MAKE) soak-daemon && echo && $(MAKE) soak-run

soak-daemon: all
	@$(PYTHON) tests/bench/soak.py $(BUILD) $(SOAK_SECONDS)

soak-run: all
	@$(PYTHON) tests/bench/soak_run.py $(BUILD) $(SOAK_SECONDS)

# Each is a Python program of that name in tests/bench.
SCRIPTED_BENCHMARKS = $(addprefix bench-,camera charts costs declaring grafana latency motion reading run scaling \
	scrolling view)
.PHONY: $(SCRIPTED_BENCHMARKS)
$(SCRIPTED_BENCHMARKS): bench-%: all
	@$(PYTHON) tests/bench/$*.py $(BUILD) $(BENCH)
