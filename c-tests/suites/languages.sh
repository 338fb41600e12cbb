# One program in Python, in Lua and in Rust. All print the same.
prints_shapes() {
    set -o pipefail
    "$@" | sed 's/0x[0-9a-f]*$/ADDRESS/' | diff - c-tests/languages/shapes.expected
}

# run_crate MAIN [LINK_FLAG...]: a crate outside the checkout, which depends on its last commit.
run_crate() {
    local checkout=$PWD flag
    crate=$(mktemp -d) && trap 'rm -rf "$crate"' EXIT
    cp -r examples/rust/. Cargo.lock "$crate" && cp "$1" "$crate/src/main.rs" || return
    sed -i "s|{ path = .*|{ git = \"file://$checkout\", rev = \"$(git rev-parse HEAD)\" }|" \
        "$crate/Cargo.toml"
    sed -n '/^\[profile/,$p' Cargo.toml >>"$crate/Cargo.toml"
    {
        echo 'fn main() {'
        for flag in "${@:2}"; do echo "println!(\"cargo::rustc-link-arg=$flag\");"; done
        echo '}'
    } >"$crate/build.rs"
    cd "$crate" && outside $CARGO run -q --profile quick
}

# rust_on_base FLAG...: links as docs/rust.md says.
rust_on_base() {
    run_crate c-tests/languages/foundation.rs "$@" \
        -Wl,--export-dynamic,-soname,libobjrt.so.0,--no-as-needed,-lgnustep-base
}

needs python3 python3 -c 'import ctypes' &&
    check examples/shapes.py prints_shapes python3 examples/shapes.py "$BUILD/lib/libobjrt.so"
needs luajit luajit -v &&
    check examples/shapes.lua prints_shapes luajit examples/shapes.lua "$BUILD/lib/libobjrt.so"
needs "git, and a git checkout" git cat-file -e HEAD:Cargo.toml || return 0
check "examples/rust, with a git dependency" prints_shapes run_crate examples/rust/src/main.rs
needs libgnustep-base-dev gnustep-config --objc-flags && check "Rust on the installed Base" rust_on_base
if needs_gnustep; then
    libraries=$(realpath "$BUILD/gnustep/lib")
    check "Rust on clang's Base" rust_on_base "-L$libraries" "-Wl,-rpath,$libraries"
fi
