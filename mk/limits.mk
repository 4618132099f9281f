# What shows that the limits hold, beyond the tests: allocations that fail, a soak, and benchmarks.

SOAK_SECONDS = 900

$(BUILD)/unit/test_allocations: LDLIBS += $(addprefix -Xlinker --wrap=,malloc calloc realloc reallocarray)

.PHONY: fail-allocations soak bench-latency bench-scaling
fail-allocations:
	@$(MAKE) BUILD=$(BUILD)/asan CFLAGS='$(SANITIZE)' $(BUILD)/asan/unit/test_allocations
	$(BUILD)/asan/unit/test_allocations --all

soak: all
	@$(PYTHON) tests/bench/soak.py $(BUILD) $(SOAK_SECONDS)

bench-latency bench-scaling: bench-%: all
	@$(PYTHON) tests/bench/$*.py $(BUILD) $(BENCH)
