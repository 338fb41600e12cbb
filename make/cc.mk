# objrt-cc, and the files that it finds from its own path.

# clang runs the same binary under these names as its linker.
CC_LINKERS := lib/objrt/objrt-ld lib/objrt/objrt-foundation-ld
CC_STUBS := lib/objrt/stubs/libobjc.so.4 lib/objrt/stubs/libobjc.so.4.6
# What clang loads for -fplugin. Meson would take a flag that ends in .so for a library to link.
CC_PLUGIN := lib/objrt/layout.plugin
# The hidden copies that it links into images, as crates/cc/src/linker/near.rs lists them.
NEAR_CPU := $(or $(CPU),$(shell uname -m))
CC_NEAR := $(patsubst crates/cc/near/%-$(NEAR_CPU).S,lib/objrt/near-%.o, \
    $(wildcard crates/cc/near/*-$(NEAR_CPU).S))

all: $(addprefix $(BUILD)/,bin/objrt-cc include/objrt $(CC_LINKERS) $(CC_STUBS) $(CC_NEAR) $(CC_PLUGIN))

# Its own work is small beside clang's, and optimizing it would more than double its build time.
CC_SETTINGS := opt-level=0 debug=false lto=\"off\" codegen-units=16 package.objrt-layout.opt-level=1

$(CARGO_OUT)/objrt-cc: FORCE
	@$(TARGET_CARGO) build $(CARGO_FLAGS) $(CC_SETTINGS:%=--config profile.$(PROFILE).%) \
	    -p objrt-cc -p objrt-layout

$(CARGO_OUT)/libobjrt_layout.so: $(CARGO_OUT)/objrt-cc ;

$(BUILD)/$(CC_PLUGIN): $(CARGO_OUT)/libobjrt_layout.so $(BUILD)/profile
	@mkdir -p $(@D) && cp --remove-destination $< $@

$(BUILD)/bin/objrt-cc: $(CARGO_OUT)/objrt-cc $(BUILD)/profile
	@mkdir -p $(@D) && cp -f $< $@

$(addprefix $(BUILD)/,$(CC_LINKERS)): | $(BUILD)/bin/objrt-cc
	@mkdir -p $(@D) && ln -sf ../../bin/objrt-cc $@

# The build folder has the layout of an installation.
$(BUILD)/include/objrt:
	@mkdir -p $(@D) && ln -sfnr include $@

$(BUILD)/lib/objrt/near-%.o: crates/cc/near/%-$(NEAR_CPU).S $(wildcard crates/cc/near/*.h)
	@mkdir -p $(@D) && $(CC) -c $< -o $@

# Empty libraries. Linking to one makes an image ask for that soname, and its run path has objrt.
$(addprefix $(BUILD)/,$(CC_STUBS)):
	@mkdir -p $(@D) && $(CC) -shared -nostdlib -Wl,-soname,$(@F) -x c /dev/null -o $@
