# make gnustep [GNUSTEP_TARBALLS="make.tar.gz base.tar.gz dispatch.tar.gz"] [JOBS=n]: libdispatch,
# gnustep-make, GNUstep Base and frameworks/, built by clang on objrt, in build/gnustep.

.PHONY: gnustep

# The script knows what is out of date. Base uses the shared library, so it outlives a new one.
gnustep: all
	@[ -z "$(TARGET)" ] || { echo "make gnustep builds for this machine only: unset TARGET" >&2; exit 1; }
	@CLANG='$(CLANG)' JOBS='$(JOBS)' bash make/gnustep/build.sh $(BUILD) $(GNUSTEP_TARBALLS)
	@MAKEFLAGS= OBJRT_CLANG='$(CLANG)' make -s -j$(or $(JOBS),$$(nproc)) -f make/frameworks.mk BUILD=$(BUILD)
