# make [PROFILE=quick] [TARGET=triple] builds the libraries; README.md lists the other targets.

PROFILE ?= release
CARGO ?= cargo
CFLAGS ?= -O2 -g
BUILD := build
include make/target.mk

WARNINGS := -Wall -Wextra -Werror
SONAME := libobjrt.so.0
LIB := $(BUILD)/lib
# A program that is linked through an alias asks for the soname, and may look only beside it.
ALIASES := objrt/libobjc.so objrt/libobjc.so.4 objrt/libobjc.so.4.6 objrt/$(SONAME)
CARGO_OUT := $(or $(CARGO_TARGET_DIR),target)/$(TARGET:%=%/)$(PROFILE)
SYSTEM_LIBS := -lgcc_s -lpthread -ldl -lm
HEADERS := $(wildcard include/objc/*.h)
PROGRAM_FLAGS := $(CFLAGS) $(WARNINGS) -pthread -Iinclude
PROGRAM_LIBS := -L$(LIB) -lobjrt -Wl,-rpath,$(abspath $(LIB))

.PHONY: all fuzz demo check stress headers clean FORCE
.DELETE_ON_ERROR:

all: $(LIB)/libobjrt.a $(LIB)/libobjrt.so $(addprefix $(LIB)/,$(ALIASES))

# Cargo knows what is out of date, and leaves the archive alone if nothing is. Frame pointers let
# perf follow a hooked or forwarded call. A short function that starts in the middle of a cache line
# takes a tenth longer, so each starts a line.
$(CARGO_OUT)/libobjrt.a: FORCE
	@$(TARGET_CARGO) rustc $(CARGO_FLAGS) --lib --crate-type staticlib --features standalone \
	    -- -C force-frame-pointers -C llvm-args=-align-all-functions=6

# Remembers the profile, so that changing it relinks.
$(BUILD)/profile: FORCE
	@mkdir -p $(@D) && { echo $(PROFILE) | cmp -s - $@ || echo $(PROFILE) > $@; }

$(BUILD)/exports.txt: $(wildcard exports/*.txt)
	@mkdir -p $(@D) && cat $^ > $@

# One object in which only the exports are global: a program always gets the constructor, and the
# copy of Rust's standard library cannot clash with that of another static library. The
# imports of discarded code go too: the linker leaves them strong, even those that were weak.
$(LIB)/libobjrt.a: $(CARGO_OUT)/libobjrt.a $(BUILD)/exports.txt $(BUILD)/profile
	@echo "link $@" && mkdir -p $(@D) && rm -f $@
	@$(CC) -r -nostdlib -o $(BUILD)/objrt.o -Wl,--gc-sections,--force-group-allocation \
	    $$(sed 's/^/-Wl,-u,/' $(BUILD)/exports.txt) $<
	@$(OBJCOPY) -R .llvmbc -R .llvmcmd $(BUILD)/objrt.o
	@$(NM) -u $(BUILD)/objrt.o | awk '{ print $$2 }' > $(BUILD)/imports.txt
	@$(OBJCOPY) --strip-unneeded-symbols=$(BUILD)/imports.txt \
	    $$(sed 's/^/--keep-global-symbol=/' $(BUILD)/exports.txt) $(BUILD)/objrt.o
	@$(AR) rcsD $@ $(BUILD)/objrt.o && rm $(BUILD)/objrt.o

$(BUILD)/exports.map: $(wildcard exports/*.txt)
	@mkdir -p $(@D)
	@{ echo '{ global:'; sed 's/.*/"&";/' $^; echo 'local: *; };'; } > $@

# Calls within the library bind to itself; data does not, since programs assign to some of it. Nor
# do the forwarding IMPs: programs compare with them, and one that is not PIE gives them addresses.
$(BUILD)/preemptible.list: $(LIB)/libobjrt.a
	@$(NM) -g --defined-only $< | awk 'BEGIN { print "{" } END { print "};" } \
	    NF == 3 && ($$2 != "T" || $$3 ~ /^_objc_msgForward/) { print "\"" $$3 "\";" }' > $@

# It cannot be unloaded, since classes, threads and fork handlers point into it.
$(LIB)/$(SONAME): $(CARGO_OUT)/libobjrt.a $(BUILD)/exports.map $(BUILD)/preemptible.list
	@echo "link $@" && mkdir -p $(@D)
	@$(CC) -shared $(LDFLAGS) -o $@ -Wl,-soname,$(SONAME),--version-script=$(BUILD)/exports.map \
	    -Wl,--no-undefined,--no-undefined-version,--gc-sections,--as-needed,-O1 \
	    -Wl,--dynamic-list=$(BUILD)/preemptible.list,-z,nodelete,-z,noexecstack,-z,relro,-z,now \
	    $$(sed 's/^/-Wl,-u,/' exports/*.txt) $< $(SYSTEM_LIBS)

$(LIB)/libobjrt.so: $(LIB)/$(SONAME)
	@ln -sf $(SONAME) $@

$(addprefix $(LIB)/,$(ALIASES)): $(LIB)/$(SONAME)
	@mkdir -p $(@D) && ln -sf ../$(SONAME) $@

$(BUILD)/demo: examples/demo.c $(HEADERS) $(LIB)/libobjrt.so
	$(CC) $(PROGRAM_FLAGS) $< -o $@ $(PROGRAM_LIBS)

demo: $(BUILD)/demo
	@$(RUN) $<

# Those of these that the user has set go into the command that reruns a failed test.
TEST_SETTINGS := PROFILE TARGET TARGET_RUSTC CC CXX CLANG CFLAGS LDFLAGS CARGO CARGO_TARGET_DIR \
    PYTHON NEWEST_PYTHON RUN DEBIAN13 SYMBOLIC_BASE LIBDISPATCH SEED STRESS_SECONDS LOOM_MAX_PREEMPTIONS
is_set = $(if $(filter command environment,$(origin $1)),$1)

# SUITES names some of c-tests/suites/; ONLY keeps the tests whose names contain it; TEST is one
# test, as a failure names it; JOBS is how many run at once.
check: all
	@exec env BUILD=$(BUILD) CC='$(CC)' CARGO='$(CARGO)' ONLY='$(subst ','\'',$(ONLY))' \
	    CXX='$(CXX)' CLANG='$(CLANG)' RUN='$(RUN)' TARGET='$(TARGET)' PROFILE='$(PROFILE)' \
	    PYTHON='$(PYTHON)' \
	    SETTINGS='$(foreach name,$(TEST_SETTINGS),$(call is_set,$(name)))' \
	    PROGRAM_FLAGS='$(PROGRAM_FLAGS)' PROGRAM_LIBS='$(PROGRAM_LIBS)' \
	    bash c-tests/run.sh $(SUITES)

# The long form of the stress suite. SEED gives it other choices.
SECONDS ?= 600
stress:
	@STRESS_SECONDS=$(SECONDS) $(MAKE) --no-print-directory check SUITES=stress

# TARGETS names some of fuzz/fuzz_targets/; each runs for SECONDS.
fuzz:
	@fuzz/run.sh $(or $(SECONDS),600) $(TARGETS)

headers:
	$(CARGO) run --locked -q -p objrt-headers include/objc
	$(CARGO) run --locked -q -p objrt-bindings include crates/sys/src/generated.rs

clean:
	rm -rf build
	$(CARGO) clean

include make/trace.mk
include make/cc.mk
include make/install.mk
include make/test.mk
include make/debugger.mk
include make/python.mk
include make/bench.mk
include make/gnustep.mk
