# Other languages' bindings, as their registries have them, set up as docs/languages.md says.

# prints EXPECTED COMMAND...: stderr counts too, since Base logs a missing pool there.
prints() {
    set -o pipefail
    HOME=$PWD/$out run "${@:2}" 2>&1 | sed 's/0x[0-9a-f]*/ADDRESS/' | diff - "c-tests/clients/$1"
}

# runs_objc2 NAME FOLDER LINK_FLAGS CARGO_FLAG...: a debug build, in which objc2 checks each encoding.
runs_objc2() {
    local folder=$PWD/$BUILD/$2 target=${CARGO_TARGET_DIR:-target}/objc2/$1
    CC=clang-19 RUSTFLAGS="-L $folder -C link-arg=-Wl,-rpath,$folder $3" \
        $CARGO build -q --locked --manifest-path examples/objc2/Cargo.toml --target-dir "$target" "${@:4}" &&
        prints account.expected "$target/debug/account"
}

# runs_rubicon FOLDER
runs_rubicon() {
    LD_LIBRARY_PATH=$BUILD/$1 prints catalog.expected "$PYTHON" -B examples/rubicon-objc/catalog.py
}

if needs clang-19 clang-19 --version; then
    check "objc2, on the built-in classes" runs_objc2 built-in lib/objrt ''
    needs_gnustep &&
        check "objc2, on clang's Base" runs_objc2 base gnustep/lib '-l gnustep-base' --no-default-features
fi

# Importing it would need the set-up.
"$PYTHON" -c 'import importlib.metadata as it; it.version("rubicon-objc")' 2>/dev/null ||
    lacks "rubicon-objc: pip install it in a venv, and set PYTHON to that venv's python" || return 0
needs libgnustep-base-dev test -f /usr/include/GNUstep/Foundation/Foundation.h &&
    check "rubicon-objc, on the installed Base" runs_rubicon lib/objrt
needs_gnustep && check "rubicon-objc, on clang's Base" runs_rubicon gnustep/lib
