# The kernels' test for 64-bit Arm, which tests/unit/test_neon.py runs under qemu-user.

NEON_CC = aarch64-linux-gnu-gcc
NEON_SOURCES = tests/unit/test_kernels.c tests/unit/canvas.c daemon/base/budget.c \
	$(wildcard daemon/raster/*.c daemon/raster/*/*.c)

$(BUILD)/neon/%.o: %.c
	@mkdir -p $(@D)
	$(call step,CC,$@) $(NEON_CC) $(PROJECT_CFLAGS) -O2 \
		-MMD -MP -c -o $@ $<

$(BUILD)/neon/test_kernels: $(patsubst %.c,$(BUILD)/neon/%.o,$(NEON_SOURCES))
	$(call step,LD,$@) $(NEON_CC) -static -o $@ $^ -lm

-include $(wildcard $(patsubst %.c,$(BUILD)/neon/%.d,$(NEON_SOURCES)))
