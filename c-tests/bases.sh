# shellcheck shell=bash
# For the suites that build with `objrt-cc --foundation`.

# with_each_base FUNCTION: calls it with a Base's name and flags, and its gnustep-config in PATH.
with_each_base() {
    needs libgnustep-base-dev gnustep-config --objc-flags && "$1" "installed Base"

    local debian13 folder=$PWD/$shared/$suite-debian13 multiarch
    debian13=$(realpath -m "${DEBIAN13:-$BUILD/debian13}") multiarch=$(gcc -print-multiarch)
    if [[ -f $debian13/link-flags ]] ||
        lacks "Debian 13's Base: run c-tests/gnustep/fetch-debian13.sh $BUILD/debian13"; then
        mkdir -p "$folder" && cat >"$folder/gnustep-config" <<END
#!/bin/sh
case \$1 in
--objc-flags) echo -DGNUSTEP -I$debian13/usr/include/$multiarch/GNUstep ;;
--base-libs) echo -L$debian13/usr/lib/$multiarch -lgnustep-base -lobjc ;;
esac
END
        chmod +x "$folder/gnustep-config"
        # shellcheck disable=SC2046
        PATH=$folder:$PATH "$1" "Debian 13's Base" $(<"$debian13/link-flags")
    fi

    needs_gnustep && PATH=$PWD/$BUILD/gnustep/bin:$PATH "$1" "clang's Base"
    return 0
}
