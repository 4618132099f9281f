# The helpers that the tests in tests/vm run inside the guest.

$(BUILD)/vm/faults.so: tests/vm/faults.c | libraries
	@mkdir -p $(@D)
	$(call step,CC,$<) $(CC) $(PROJECT_CFLAGS) $(CPPFLAGS) $(CFLAGS) -shared -fPIC -o $@ $<

$(BUILD)/vm/gadget: $(call objects,tests/vm/gadget.c)
	@mkdir -p $(@D)
	$(LINK) $(DAEMON_LIBS) $(LDLIBS)

.PHONY: vm-programs
vm-programs: all $(BUILD)/vm/faults.so $(BUILD)/vm/gadget $(if $(shell command -v dh),deb)
test: vm-programs
