# Builds frameworks/ into BUILD/gnustep. `make gnustep` runs this once Base is there.

BUILD ?= build
SDK := $(BUILD)/gnustep
OBJECTS := $(BUILD)/gnustep-work/frameworks
export PATH := $(abspath $(SDK)/bin):$(PATH)

DRIVER := $(BUILD)/bin/objrt-cc --foundation
# With debug information, gdb would take a program's class for any private type of its name here.
FLAGS := -O2 -fPIC -Wall -Wextra -Werror -MD -MP -D_GNU_SOURCE
FOUNDATION := $(SDK)/lib/libobjrt-foundation.so
HEADERS := $(SDK)/include/frameworks

objects_in = $(patsubst frameworks/%.m,$(OBJECTS)/%.o,$(wildcard $(1:%=frameworks/%/*.m)))

# What every program gets with --foundation. These folders do not use ARC.
FOUNDATION_OBJECTS := $(call objects_in,Darwin Dispatch Foundation CoreFoundation CoreGraphics)
# Names that -framework takes for it.
ALIASES := $(SDK)/lib/libCoreFoundation.so $(SDK)/lib/libCoreGraphics.so $(SDK)/lib/libQuartzCore.so
# Each of these folders is a library of its own, with ARC.
SEPARATE := $(notdir $(wildcard frameworks/CoreData frameworks/XCTest))
# objrt-test links this into each test program.
TEST_HOST := $(SDK)/lib/libobjrt-test-host.so

.DELETE_ON_ERROR:
.SECONDEXPANSION:

all: $(FOUNDATION) $(ALIASES) $(SEPARATE:%=$(SDK)/lib/lib%.so) $(TEST_HOST)

$(HEADERS):
	@ln -sfnr frameworks/include $@

$(call objects_in,$(SEPARATE) TestHost): FLAGS += -fobjc-arc -fobjc-arc-exceptions

$(OBJECTS)/%.o: frameworks/%.m $(SDK)/built-from make/frameworks.mk | $(HEADERS)
	@mkdir -p $(@D) && $(DRIVER) $(FLAGS) -c $< -o $@

# The old library goes first, or objrt-cc would link the new one to it.
link = echo "link $@" && rm -f $@ && OBJRT_LD=$(abspath make/gnustep/movable-ld.sh) \
    $(DRIVER) -shared -Wl,-soname,$(@F),--no-undefined,-z,nodelete $(filter %.o,$^) -o $@

$(FOUNDATION): $(FOUNDATION_OBJECTS)
	@$(link) -ldispatch -licuuc -licui18n -lm

$(ALIASES):
	@ln -sf $(notdir $(FOUNDATION)) $@

$(SEPARATE:%=$(SDK)/lib/lib%.so): $(SDK)/lib/lib%.so: $$(call objects_in,%) $(FOUNDATION)
	@$(link)

$(TEST_HOST): $(call objects_in,TestHost) $(SDK)/lib/libXCTest.so
	@$(link) -lXCTest

-include $(wildcard $(OBJECTS)/*/*.d)
