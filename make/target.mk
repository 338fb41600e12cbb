# The tools for TARGET, a Rust target triple. Without one, those for this machine.

TARGET :=
# The Rust compiler for TARGET, if the one that Cargo would use has no standard library for it.
TARGET_RUSTC ?=

CLANG := clang-19
TARGET_CARGO = $(CARGO)
CARGO_FLAGS := --locked --profile $(PROFILE)

ifneq ($(TARGET),)
BUILD := build/$(TARGET)
CPU := $(firstword $(subst -, ,$(TARGET)))
CARGO_FLAGS += --target $(TARGET)
TARGET_CARGO = $(TARGET_RUSTC:%=RUSTC=%) CC_$(subst -,_,$(TARGET))='$(CC)' HOST_CC=cc \
    CARGO_TARGET_$(shell echo $(TARGET) | tr a-z- A-Z_)_LINKER='$(firstword $(CC))' $(CARGO)

ifneq ($(CPU),$(shell uname -m))
GNU_TRIPLE := $(subst -unknown-,-,$(TARGET))
CLANG += --target=$(GNU_TRIPLE)
RUN ?= qemu-$(CPU) -L /usr/$(GNU_TRIPLE)
# The other suites test this machine's tools, or need libraries that Debian does not cross-build.
SUITES ?= api apple blocks c calls cc darwin dlopen examples exceptions ld linking near objc signatures stress typed
ifeq ($(origin CC),default)
CC := $(GNU_TRIPLE)-gcc
endif
ifeq ($(origin CXX),default)
CXX := $(GNU_TRIPLE)-g++
endif
endif
endif

NM ?= $(shell $(CC) -print-prog-name=nm)
OBJCOPY ?= $(shell $(CC) -print-prog-name=objcopy)
ifeq ($(origin AR),default)
AR = $(shell $(CC) -print-prog-name=ar)
endif
