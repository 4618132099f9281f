# The service's files, as part of make install; and make deb.

unitdir = $(prefix)/lib/systemd/system
sysusersdir = $(prefix)/lib/sysusers.d
udevrulesdir = $(prefix)/lib/udev/rules.d

# install_unit NAME, FOLDER
install_unit = sed -e 's|@bindir@|$(bindir)|' -e 's|@examplesdir@|$(examplesdir)|' systemd/$1.in | \
	$(INSTALL) -D -m 644 /dev/stdin "$(DESTDIR)$2/$1"

.PHONY: install-service uninstall-service deb
install: install-service
install-service:
	$(call install_unit,scanout.service,$(unitdir))
	$(call install_unit,scanout-dashboard.service,$(examplesdir))
	$(INSTALL) -D -m 644 systemd/scanout.socket "$(DESTDIR)$(unitdir)/scanout.socket"
	$(INSTALL) -D -m 644 systemd/scanout.sysusers "$(DESTDIR)$(sysusersdir)/scanout.conf"
	$(INSTALL) -D -m 644 systemd/scanout.rules "$(DESTDIR)$(udevrulesdir)/90-scanout.rules"

uninstall: uninstall-service
uninstall-service:
	rm -f "$(DESTDIR)$(unitdir)/scanout.service" "$(DESTDIR)$(unitdir)/scanout.socket" \
		"$(DESTDIR)$(examplesdir)/scanout-dashboard.service" \
		"$(DESTDIR)$(sysusersdir)/scanout.conf" "$(DESTDIR)$(udevrulesdir)/90-scanout.rules"

deb: all
	@rm -rf $(BUILD)/deb $(BUILD)/scanout_*.deb
	@$(MAKE) -s install prefix=/usr DESTDIR=$(abspath $(BUILD))/deb
	@systemd/debian/build $(BUILD)/deb $(VERSION) $(BUILD)
