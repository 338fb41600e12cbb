# objrt-gdb and objrt-lldb, which are one shell script, and the Python that they load.

DEBUGGER_LAUNCHERS := bin/objrt-gdb bin/objrt-lldb
DEBUGGER_FOLDER := lib/objrt/debugger
DEBUGGER_SCRIPTS := $(addprefix lib/objrt/,$(wildcard debugger/*.py))

all: $(addprefix $(BUILD)/,$(DEBUGGER_LAUNCHERS) $(DEBUGGER_SCRIPTS))

$(addprefix $(BUILD)/,$(DEBUGGER_LAUNCHERS)): debugger/launcher.sh
	@install -D -m 755 $< $@

$(BUILD)/$(DEBUGGER_FOLDER)/%.py: debugger/%.py
	@install -D -m 644 $< $@

.PHONY: install-debugger uninstall-debugger
install: install-debugger
uninstall: uninstall-debugger

install-debugger: absolute-prefix
	@umask 022 && mkdir -p $(ROOT)/bin $(ROOT)/$(DEBUGGER_FOLDER)
	@for file in $(DEBUGGER_LAUNCHERS); do install -m 755 debugger/launcher.sh $(ROOT)/$$file || exit; done
	@install -m 644 debugger/*.py $(ROOT)/$(DEBUGGER_FOLDER)

# Python may have left compiled copies in the folder.
uninstall-debugger: absolute-prefix
	@rm -rf $(addprefix $(ROOT)/,$(DEBUGGER_LAUNCHERS) $(DEBUGGER_FOLDER))
