# The service's files, as part of make install; and make deb.

unitdir = $(prefix)/lib/systemd/system
sysusersdir = $(prefix)/lib/sysusers.d
tmpfilesdir = $(prefix)/lib/tmpfiles.d
udevrulesdir = $(prefix)/lib/udev/rules.d

# Each is SOURCE:TARGET.
SERVICE_FILES = scanout.socket:unitdir/scanout.socket
SERVICE_FILES += $(foreach unit,$(notdir $(wildcard systemd/*.service.in)),\
	$(unit):$(if $(filter scanout-dashboard.%,$(unit)),examplesdir,unitdir)/$(basename $(unit)))
SERVICE_FILES += scanout.sysusers:sysusersdir/scanout.conf scanout.tmpfiles:tmpfilesdir/scanout.conf
SERVICE_FILES += scanout.rules:udevrulesdir/90-scanout.rules

service_target = "$(DESTDIR)$($(subst /,,$(dir $(call part,2,$1))))/$(notdir $(call part,2,$1))"

define install_service_file
sed $(foreach folder,bindir examplesdir tmpfilesdir,-e 's|@$(folder)@|$($(folder))|') \
	systemd/$(call part,1,$1) | $(INSTALL_DATA) -D /dev/stdin $(call service_target,$1)

endef

UNITDIR_IS_SEARCHED = $(filter $(addsuffix /systemd/system,/etc /lib /usr/lib /usr/local/lib),\
	$(abspath $(unitdir)))

.PHONY: install-service uninstall-service
install: $(if $(filter SYSTEMD,$(SWITCHES_OFF)),,install-service)
install-service:
	$(foreach file,$(SERVICE_FILES),$(call install_service_file,$(file)))
	@$(if $(UNITDIR_IS_SEARCHED),,echo "systemd does not look in $(unitdir): see docs/building.md")

uninstall: uninstall-service
uninstall-service:
	rm -f $(foreach file,$(SERVICE_FILES),$(call service_target,$(file)))

# dpkg-buildpackage wants debian/ at the top of a tree, so it gets a tree of links. The objects stay
# there for the next time. A package for another machine goes in a folder named after that machine.
DEB_FOLDER = $(BUILD)$(addprefix /,$(FOREIGN_ARCH))
DEB_TREE = $(DEB_FOLDER)/deb/scanout

# Whoever builds it, as dch has it, or else the author of the last commit.
MAINTAINER = $(or $(if $(DEBEMAIL),$(or $(DEBFULLNAME),$(shell id -un)) <$(DEBEMAIL)>),\
	$(shell git log -1 --format='%an <%ae>' 2>/dev/null),Local build <nobody@scanout.example>)
comma = ,

.PHONY: deb
deb: export maintainer = $(MAINTAINER)
deb:
	@command -v dh >/dev/null || { echo "debhelper is missing: run 'make deps deb'" >&2; exit 1; }
	@rm -rf $(DEB_TREE)/debian $(DEB_FOLDER)/scanout_*.deb && mkdir -p $(DEB_TREE)
	@ln -sfr Makefile README.md CHANGELOG.md client daemon docs mk protocol systemd $(DEB_TREE)
	@cp -R systemd/debian $(DEB_TREE)
	@for file in control changelog; do \
		version=$(VERSION) date=$$(date -R -d "@$${SOURCE_DATE_EPOCH:-$$(date +%s)}") \
		libraries='$(foreach package,$(LIBRARY_PACKAGES),$(comma) $(package))' \
		recommends='$(addsuffix $(comma),$(filter-out fonts-dejavu-core,$(TEXT_PACKAGES))) ' \
		perl -pe 's/@(\w+)@/$$ENV{$$1}/g' systemd/debian/$$file.in >$(DEB_TREE)/debian/$$file; \
	done
	cd $(DEB_TREE) && env -u MAKEFLAGS -u MAKELEVEL dpkg-buildpackage --build=binary --no-sign \
		--no-pre-clean --check-builddeps $(addprefix --host-arch=,$(FOREIGN_ARCH)) $(DEB_FLAGS)
	@mv $(DEB_TREE)/../scanout_*.deb $(DEB_FOLDER) && ls $(DEB_FOLDER)/scanout_*.deb
