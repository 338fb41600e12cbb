# objrt-trace, and the library that it preloads.

TRACE_ARCHIVE := $(CARGO_OUT)/libobjrt_trace_preload.a

all: $(BUILD)/bin/objrt-trace $(LIB)/objrt/libobjrt-trace.so

.PHONY: cargo-trace
cargo-trace:
	@$(TARGET_CARGO) build $(CARGO_FLAGS) -p objrt-trace -p objrt-trace-preload

# The empty recipe makes make look at the files' times again.
$(CARGO_OUT)/objrt-trace $(TRACE_ARCHIVE): cargo-trace ;

$(BUILD)/bin/objrt-trace: $(CARGO_OUT)/objrt-trace $(BUILD)/profile
	@mkdir -p $(@D) && cp -f $< $@

# It holds none of the runtime's code: a process has one runtime, the shared one.
$(LIB)/objrt/libobjrt-trace.so: $(TRACE_ARCHIVE) crates/trace/preload/exports.map $(LIB)/libobjrt.so
	@echo "link $@" && mkdir -p $(@D)
	@$(CC) -shared $(LDFLAGS) -o $@ -Wl,--version-script=crates/trace/preload/exports.map \
	    -Wl,--no-undefined,--gc-sections,--as-needed,-O1,-rpath,'$$ORIGIN' \
	    -Wl,-z,nodelete,-z,noexecstack,-z,relro,-z,now \
	    -Wl,-u,__libc_start_main,-u,__objc_load,-u,__objrt_load_image \
	    -Wl,-u,objc_setExceptionPreprocessor,-u,objrt_serveTracer \
	    $< -L$(LIB) -lobjrt $(SYSTEM_LIBS)
