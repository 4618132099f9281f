# make bench times the rasterizer against Cairo, and against the Blend2D that is installed under
# BLEND2D_PREFIX, if that is set; and then the real programs, end to end. BENCH passes arguments on to
# the first part, as in make bench-raster BENCH='--rounds 9 circle'.

BENCH_PROGRAM = $(BUILD)/bench/raster$(if $(BLEND2D_PREFIX),-blend2d)
BENCH_OBJECTS = $(call objects,$(filter-out %/blend2d.c,$(wildcard tests/bench/*.c)))
BENCH_ARCHIVES = $(BUILD)/daemon.a $(BUILD)/protocol.a

.PHONY: bench bench-raster bench-end-to-end
bench:
	@$(MAKE) bench-raster && echo && $(MAKE) bench-end-to-end

bench-raster: $(BENCH_PROGRAM)
	@$(BENCH_PROGRAM) $(BENCH)

bench-end-to-end: all $(BUILD)/bench/end-to-end
	@$(BUILD)/bench/end-to-end $(BUILD)

$(BUILD)/bench/end-to-end: $(call objects,$(wildcard tests/bench/end_to_end/*.c))
	@mkdir -p $(@D)
	$(LINK) -lcairo -lm $(LDLIBS)

$(BUILD)/bench/raster: $(BENCH_OBJECTS) $(call objects,tests/bench/blend2d.c) $(BENCH_ARCHIVES)
	@mkdir -p $(@D)
	$(LINK) $(DAEMON_LIBS) -lcairo $(LDLIBS)

$(BUILD)/bench/raster-blend2d: tests/bench/blend2d.c $(BENCH_OBJECTS) $(BENCH_ARCHIVES)
	@mkdir -p $(@D)
	$(LINK) $(PROJECT_CFLAGS) -DHAVE_BLEND2D -isystem $(BLEND2D_PREFIX)/include $(DAEMON_LIBS) \
		-lcairo -L$(BLEND2D_PREFIX)/lib -Wl,-rpath,$(BLEND2D_PREFIX)/lib -lblend2d $(LDLIBS)
