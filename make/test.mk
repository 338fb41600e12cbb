# objrt-test, and the installation of what it needs. make/frameworks.mk builds its host.

all: $(BUILD)/bin/objrt-test

# It reads every source on every run, so its own code is optimized.
TEST_TOOL_SETTINGS := $(CC_SETTINGS) package.objrt-test.opt-level=1

$(CARGO_OUT)/objrt-test: FORCE
	@$(TARGET_CARGO) build $(CARGO_FLAGS) $(TEST_TOOL_SETTINGS:%=--config profile.$(PROFILE).%) -p objrt-test

$(BUILD)/bin/objrt-test: $(CARGO_OUT)/objrt-test $(BUILD)/profile
	@mkdir -p $(@D) && cp -f $< $@

INSTALLED_BINARIES += bin/objrt-test

.PHONY: install-gnustep uninstall-gnustep
install: install-gnustep
uninstall: uninstall-gnustep

install-gnustep: $(if $(IS_PREBUILT),,all)
install-gnustep uninstall-gnustep: %-gnustep: absolute-prefix
	@bash make/install-gnustep.sh $* $(BUILD) "$(DESTDIR)" "$(PREFIX)"
