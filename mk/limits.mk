# What shows that the limits hold, beyond the tests: allocations that fail, a soak, and benchmarks.

SOAK_SECONDS = 900

$(BUILD)/unit/test_allocations: LDLIBS += $(addprefix -Xlinker --wrap=,malloc calloc realloc reallocarray)

.PHONY: fail-allocations soak soak-daemon soak-run bench-run bench-latency bench-scaling bench-motion bench-costs
fail-allocations:
	@$(MAKE) BUILD=$(BUILD)/asan CFLAGS='$(SANITIZE)' $(BUILD)/asan/unit/test_allocations
	$(BUILD)/asan/unit/test_allocations --all

soak:
	@$(MAKE) soak-daemon && echo && $(MAKE) soak-run

soak-daemon: all
	@$(PYTHON) tests/bench/soak.py $(BUILD) $(SOAK_SECONDS)

soak-run: all
	@$(PYTHON) tests/bench/soak_run.py $(BUILD) $(SOAK_SECONDS)

bench-run: all
	@$(PYTHON) tests/bench/run_cost.py $(BUILD)

bench-latency bench-scaling bench-motion bench-costs: bench-%: all
	@$(PYTHON) tests/bench/$*.py $(BUILD) $(BENCH)
