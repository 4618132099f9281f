# make bench times the rasterizer on a grid of shapes and paints, and on workloads like a dashboard's;
# and then the real programs, end to end. The peer is Cairo, and also the Blend2D that is installed
# under BLEND2D_PREFIX, if that is set. BENCH passes arguments on to one part, as in
# make bench-grid BENCH='--rounds 5 stroke radial'.

BENCH_ARCHIVES = $(BUILD)/daemon.a $(BUILD)/protocol.a
BENCH_SUFFIX = $(if $(BLEND2D_PREFIX),-blend2d)
bench_objects = $(call objects,$(filter-out %/blend2d.c,$(wildcard tests/bench/$1/*.c)))

.PHONY: bench bench-grid bench-workloads bench-end-to-end
bench:
	@for part in grid workloads motion end-to-end; do $(MAKE) bench-$$part || status=1; echo; done; \
		exit $${status:-0}

bench-grid bench-workloads: bench-%: $(BUILD)/bench/%$(BENCH_SUFFIX)
	@$< $(BENCH)

bench-end-to-end: all $(BUILD)/bench/end-to-end
	@$(BUILD)/bench/end-to-end $(BUILD)

$(BUILD)/bench/end-to-end: $(call bench_objects,end_to_end)
	@mkdir -p $(@D)
	$(LINK) -lcairo -lm $(LDLIBS)

$(BUILD)/bench/grid $(BUILD)/bench/grid-blend2d: $(call bench_objects,grid)
$(BUILD)/bench/workloads $(BUILD)/bench/workloads-blend2d: $(call bench_objects,workloads)

$(BUILD)/bench/grid $(BUILD)/bench/workloads: $(BUILD)/bench/%: \
		$(BUILD)/obj/tests/bench/%/blend2d.o $(BENCH_ARCHIVES)
	@mkdir -p $(@D)
	$(LINK) $(BENCH_ARCHIVES) $(DAEMON_LIBS) -lcairo $(LDLIBS)

$(BUILD)/bench/grid-blend2d $(BUILD)/bench/workloads-blend2d: $(BUILD)/bench/%-blend2d: \
		tests/bench/%/blend2d.c $(BENCH_ARCHIVES)
	@mkdir -p $(@D)
	$(LINK) $(PROJECT_CFLAGS) -DHAVE_BLEND2D -isystem $(BLEND2D_PREFIX)/include $(BENCH_ARCHIVES) \
		$(DAEMON_LIBS) -lcairo -L$(BLEND2D_PREFIX)/lib -Wl,-rpath,$(BLEND2D_PREFIX)/lib -lblend2d \
		$(LDLIBS)
