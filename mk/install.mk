# Installing. jetmark finds its other parts relative to itself, so no prefix is built in.

PREFIX ?= /usr/local
TO = $(DESTDIR)$(PREFIX)
MAN_PAGE = $(TO)/share/man/man1/jetmark.1
COMPLETION = $(TO)/share/bash-completion/completions/jetmark

.PHONY: install uninstall deb compat

$(BUILD)/make-manual: $(call objects,common,packaging/make_manual.c $(filter-out %/main.c,$(CLI_SOURCES)) \
		$(DRIVER_SOURCES) $(COMMON_SOURCES))
	@$(LINK) $^ $(LIBS) -o $@

install: all
	@$(MAKE) $(BUILD)/make-manual
	install -d "$(TO)/bin" "$(TO)/lib/jetmark" "$(TO)/share/jetmark" "$(TO)/share/doc/jetmark" \
		"$(TO)/share/man/man1" "$(TO)/share/bash-completion/completions"
	install -m 755 $(BUILD)/jetmark "$(TO)/bin/"
	install -m 755 $(BUILD)/jetmark-worker $(TRACER) $(GUEST_LIBRARIES) "$(TO)/lib/jetmark/"
	cp -R $(DATA_FOLDERS) "$(TO)/share/jetmark/"
	cp -R README.md CHANGELOG.md LICENSE docs "$(TO)/share/doc/jetmark/"
	cp -R CONTRIBUTING.md examples "$(TO)/share/doc/jetmark/"
	mkdir -p "$(TO)/share/doc/jetmark/results"
	ln -sfn ../../../jetmark/baselines "$(TO)/share/doc/jetmark/results/baselines"
	ln -sfn -t "$(TO)/share/doc/jetmark" ../../jetmark/configs ../../jetmark/reference
	$(BUILD)/make-manual man >"$(MAN_PAGE)"
	$(BUILD)/make-manual bash $(basename $(notdir $(wildcard configs/*.ini))) >"$(COMPLETION)"
	chmod -R u=rwX,go=rX "$(TO)/share/jetmark" "$(TO)/share/doc/jetmark" "$(MAN_PAGE)" "$(COMPLETION)"

uninstall:
	rm -f "$(TO)/bin/jetmark" "$(MAN_PAGE)" "$(COMPLETION)"
	rm -rf "$(TO)/lib/jetmark" "$(TO)/share/jetmark" "$(TO)/share/doc/jetmark"

deb:
	@scripts/need-packages $(BUILD_PACKAGES) dpkg-dev
	@rm -rf $(BUILD)/deb
	@$(MAKE) install PREFIX=/usr DESTDIR=$(BUILD)/deb/root
	packaging/make-deb $(BUILD)/deb/root $(BUILD)

compat:
	@scripts/need-packages $(TEST_PACKAGES) curl bzip2 python3-pip g++-aarch64-linux-gnu qemu-user
	@tests/compat/run
