# make install and make uninstall.

.PHONY: install uninstall
install: all
	$(INSTALL) -D -t $(DESTDIR)$(bindir) $(BUILD)/scanoutd $(BUILD)/scanout

uninstall:
	rm -f $(DESTDIR)$(bindir)/scanoutd $(DESTDIR)$(bindir)/scanout
