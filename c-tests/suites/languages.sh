# One program in Python, in Lua and in Rust. All print the same.
prints_shapes() {
    set -o pipefail
    "$@" | sed 's/0x[0-9a-f]*$/ADDRESS/' | diff - c-tests/languages/shapes.expected
}

# A crate outside the checkout, which depends on its last commit.
shapes_from_git() {
    local checkout=$PWD
    crate=$(mktemp -d) && trap 'rm -rf "$crate"' EXIT
    cp -r examples/rust/. Cargo.lock "$crate" || return
    sed -i "s|{ path = .*|{ git = \"file://$checkout\", rev = \"$(git rev-parse HEAD)\" }|" \
        "$crate/Cargo.toml"
    sed -n '/^\[profile/,$p' Cargo.toml >>"$crate/Cargo.toml"
    cd "$crate" && outside $CARGO run -q --profile quick
}

needs python3 python3 -c 'import ctypes' &&
    check examples/shapes.py prints_shapes python3 examples/shapes.py "$BUILD/lib/libobjrt.so"
needs luajit luajit -v &&
    check examples/shapes.lua prints_shapes luajit examples/shapes.lua "$BUILD/lib/libobjrt.so"
needs "git, and a git checkout" git cat-file -e HEAD:Cargo.toml &&
    check "examples/rust, with a git dependency" prints_shapes shapes_from_git
