# make wheel [PYTHON=python3]: the Python package, with the runtime in it, in build/python.

PYTHON ?= python3
WHEEL_LIB := build/python/data/platlib/objrt/lib
WHEEL_STUBS := $(addprefix $(WHEEL_LIB)/,$(notdir $(CC_STUBS)))

.PHONY: wheel wheel-libraries

# pip runs python/backend.py, which makes `wheel-libraries`.
wheel:
	@[ -z "$(TARGET)" ] || { echo "make wheel builds for this machine only: unset TARGET" >&2; exit 1; }
	@rm -f build/python/objrt-*.whl
	PROFILE=$(PROFILE) $(PYTHON) -m pip wheel --quiet --no-deps --wheel-dir build/python .

wheel-libraries: $(WHEEL_LIB)/$(SONAME) $(WHEEL_STUBS)

$(WHEEL_LIB)/$(SONAME): $(LIB)/$(SONAME)
	@mkdir -p $(@D) && $(OBJCOPY) --strip-debug $< $@

$(WHEEL_STUBS): $(WHEEL_LIB)/%: $(LIB)/objrt/stubs/%
	@mkdir -p $(@D) && cp $< $@
