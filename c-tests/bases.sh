# shellcheck shell=bash
# For the suites that build with `objrt-cc --foundation`.

# with_gcc_base FUNCTION NAME PREFIX HEADERS LIBRARIES: for a Base that is not installed.
with_gcc_base() {
    local folder=$PWD/$shared/$suite-${2%% *}
    mkdir -p "$folder" && cat >"$folder/gnustep-config" <<END
#!/bin/sh
case \$1 in
--objc-flags) echo -DGNUSTEP -I$3/$4 ;;
--base-libs) echo -L$3/$5 -lgnustep-base -lobjc ;;
esac
END
    chmod +x "$folder/gnustep-config"
    # shellcheck disable=SC2046
    PATH=$folder:$PATH "$1" "$2" $(<"$3/link-flags")
}

# needs_symbolic_base: like `needs`, for the Base that was linked with -Bsymbolic-functions. Sets `symbolic`.
needs_symbolic_base() {
    symbolic=$(realpath -m "${SYMBOLIC_BASE:-$BUILD/symbolic}")
    [[ -f $symbolic/link-flags ]] ||
        lacks "the symbolic Base: run c-tests/gnustep/build-symbolic.sh $BUILD/symbolic"
}

# with_symbolic_base FUNCTION: like `with_each_base`, which leaves this one out to save time.
with_symbolic_base() {
    needs_symbolic_base && with_gcc_base "$1" "symbolic Base" "$symbolic" include lib
    return 0
}

# with_each_base FUNCTION: calls it with a Base's name and flags, and its gnustep-config in PATH.
with_each_base() {
    needs libgnustep-base-dev gnustep-config --objc-flags && "$1" "installed Base"

    local debian13 multiarch
    debian13=$(realpath -m "${DEBIAN13:-$BUILD/debian13}") multiarch=$(gcc -print-multiarch)
    if [[ -f $debian13/link-flags ]] ||
        lacks "Debian 13's Base: run c-tests/gnustep/fetch-debian13.sh $BUILD/debian13"; then
        with_gcc_base "$1" "Debian 13's Base" "$debian13" "usr/include/$multiarch/GNUstep" "usr/lib/$multiarch"
    fi

    needs_gnustep && PATH=$PWD/$BUILD/gnustep/bin:$PATH "$1" "clang's Base"
    return 0
}
