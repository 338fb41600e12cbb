# make install, uninstall and dist. Nothing shadows the system's libobjc: the headers are under
# include/objrt/, and the aliases under lib/objrt/.

PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib
DESTDIR ?=

VERSION := $(shell sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml | head -n 1)
ROOT = "$(DESTDIR)$(PREFIX)"
# LIBDIR from the prefix, such as lib64, and the way back. lib/objrt does not move with it.
LIBRARIES := $(shell realpath -ms --relative-to="$(PREFIX)/" "$(LIBDIR)")
LIBDIR_TO_PREFIX := $(shell realpath -ms --relative-to="$(LIBDIR)" "$(PREFIX)/")
COMMA := ,
HASH := \#
# Programs find the library with no ldconfig and no LD_LIBRARY_PATH.
RPATH = $(if $(filter /usr /usr/,$(PREFIX)),, -Wl$(COMMA)-rpath$(COMMA)$${libdir})

# What is installed from the build folder, by its path in both. Those in LIBDIR are built in lib.
INSTALLED_BINARIES := $(LIBRARIES)/$(SONAME) $(LIBRARIES)/libobjrt.a \
    bin/objrt-trace lib/objrt/libobjrt-trace.so bin/objrt-cc $(CC_STUBS) $(CC_NEAR) $(CC_PLUGIN)
INSTALLED_LINKS := $(LIBRARIES)/libobjrt.so $(ALIASES:%=lib/%) $(CC_LINKERS)
INSTALLED_HEADERS = $(shell cd include && find objc darwin ! -type d)
# A folder comes before the one that holds it, which is the order to remove them in.
INSTALLED_FOLDERS = $(CMAKE_FOLDER) lib/objrt/stubs lib/objrt \
    $(addprefix include/objrt/,$(shell cd include && find objc darwin -depth -type d)) include/objrt
MANUALS := $(wildcard docs/*.1)
PACKAGES := objrt objrt-objc objrt-foundation
CMAKE_FILES := $(notdir $(wildcard make/cmake/*))
CMAKE_FOLDER := $(LIBRARIES)/cmake/objrt

# The flags of objrt-cc, as crates/cc/src/driver/mod.rs has them. Its linker adds the libraries.
# pkgconf loses the escapes of an -isystem that directly follows another one, or -include.
# CMake drops a word that comes twice, so -Xclang is joined to its value.
OBJC_FLAGS := -include objc/objrt-prefix.h -fobjc-runtime=macosx-10.15 -isystem$${includedir} \
    -fblocks -isystem$${includedir}/darwin -fplugin=$${prefix}/$(CC_PLUGIN) \
    -fPIC -fsigned-char -fmax-type-align=16 -fregister-global-dtors-with-atexit \
    -Xclang=-fencode-extended-block-signature -Xclang=-fcompatibility-qualified-id-block-type-checking
FOUNDATION_FLAGS := -DOBJRT_FOUNDATION -DGNUSTEP -DGNUSTEP_BASE_LIBRARY -D_NATIVE_OBJC_EXCEPTIONS

# $(call write_package,NAME,DESCRIPTION,CFLAGS,LIBS[,PRIVATE LIBS])
write_package = printf '%s\n' "prefix=$$(printf %s "$(PREFIX)" | sed 's/[ $(HASH)]/\\&/g')" \
    'libdir=$${prefix}/$(LIBRARIES)' 'includedir=$${prefix}/include/objrt' '' 'Name: $1' \
    'Description: $(strip $2)' 'Version: $(VERSION)' 'Cflags: $(strip $3)' 'Libs: $(strip $4)' \
    $(if $5,'Libs.private: $(strip $5)') > $(ROOT)/$(LIBRARIES)/pkgconfig/$1.pc && \
    chmod 644 $(ROOT)/$(LIBRARIES)/pkgconfig/$1.pc

.PHONY: install uninstall dist absolute-prefix

absolute-prefix:
	@case "$(PREFIX)" in /*) ;; *) echo "PREFIX must be an absolute path" >&2; exit 1 ;; esac
	@case "$(LIBDIR):$(LIBRARIES)" in [!/]* | *:..* | *:*[!a-zA-Z0-9/._+-]*) \
	    echo "LIBDIR must be an absolute path under PREFIX, such as PREFIX/lib64" >&2; exit 1 ;; esac

# Under sudo Cargo is seldom on the path; then what `make` has built is installed as it is.
IS_PREBUILT = $(if $(shell command -v $(CARGO)),,$(wildcard $(LIB)/$(SONAME)))

# Binaries keep their symbols and unwind tables, for backtraces. Each is put in place by a rename,
# so that a program that has the old one mapped goes on running.
install: absolute-prefix $(if $(IS_PREBUILT),,all)
	@for folder in bin $(LIBRARIES)/pkgconfig share/man/man1 $(INSTALLED_FOLDERS); do \
	    (umask 022 && mkdir -p $(ROOT)/$$folder) || exit; done
	@for file in $(INSTALLED_BINARIES); do \
	    case $$file in *.a | *.o) mode=644 ;; *) mode=755 ;; esac; \
	    case $$file in $(LIBRARIES)/libobjrt.*) built=lib/$${file##*/} ;; *) built=$$file ;; esac; \
	    $(OBJCOPY) --strip-debug $(BUILD)/$$built $(ROOT)/$$file.new && \
	    chmod $$mode $(ROOT)/$$file.new && mv -f $(ROOT)/$$file.new $(ROOT)/$$file || exit; done
	@ln -sfn $(SONAME) $(ROOT)/$(LIBRARIES)/libobjrt.so
	@for link in $(ALIASES); do \
	    ln -sfnr $(ROOT)/$(LIBRARIES)/$(SONAME) $(ROOT)/lib/$$link || exit; done
	@for link in $(CC_LINKERS); do \
	    ln -sfn "$$(readlink $(BUILD)/$$link)" $(ROOT)/$$link || exit; done
	@for header in $(INSTALLED_HEADERS); do \
	    install -m 644 include/$$header $(ROOT)/include/objrt/$$header || exit; done
	@for page in $(MANUALS); do install -m 644 $$page $(ROOT)/share/man/man1 || exit; done
	@$(call write_package,objrt,An Objective-C runtime with hooks built into dispatch, \
	    -I$${includedir},-L$${libdir}$(RPATH) -lobjrt,$(filter-out -lgcc_s,$(SYSTEM_LIBS)))
	@$(call write_package,objrt-objc,The flags of objrt-cc for clang, \
	    $(OBJC_FLAGS),--ld-path=$${prefix}/lib/objrt/objrt-ld)
	@$(call write_package,objrt-foundation,The flags of objrt-cc --foundation for clang, \
	    $(OBJC_FLAGS) $(FOUNDATION_FLAGS),--ld-path=$${prefix}/lib/objrt/objrt-foundation-ld)
	@for file in $(CMAKE_FILES); do \
	    sed 's,@VERSION@,$(VERSION),; s,@SONAME@,$(SONAME),; s,@LIBDIR_TO_PREFIX@,$(LIBDIR_TO_PREFIX),' \
	        make/cmake/$$file > $(ROOT)/$(CMAKE_FOLDER)/$$file && \
	    chmod 644 $(ROOT)/$(CMAKE_FOLDER)/$$file || exit; done
	@echo "installed objrt $(VERSION) in "$(ROOT)

uninstall: absolute-prefix
	@for file in $(INSTALLED_BINARIES) $(INSTALLED_LINKS) \
	    $(PACKAGES:%=$(LIBRARIES)/pkgconfig/%.pc) $(CMAKE_FILES:%=$(CMAKE_FOLDER)/%) \
	    $(INSTALLED_HEADERS:%=include/objrt/%) $(MANUALS:docs/%=share/man/man1/%); do \
	    rm -f $(ROOT)/$$file || exit; done
	@for folder in $(INSTALLED_FOLDERS); do \
	    [ ! -d $(ROOT)/$$folder ] || rmdir --ignore-fail-on-non-empty $(ROOT)/$$folder; done
	@echo "removed objrt from "$(ROOT)

# The tracked files as they are now. The same files give the same bytes.
dist:
	@[ -e .git ] || { echo "make dist needs a git checkout" >&2; exit 1; }
	@mkdir -p build && git ls-files -z > build/dist-files
	tar -czf build/objrt-$(VERSION).tar.gz --transform 's,^,objrt-$(VERSION)/,S' \
	    --owner=0 --group=0 --numeric-owner --mode=go=rX --mtime=@$$(git log -1 --format=%ct) \
	    --null -T build/dist-files
