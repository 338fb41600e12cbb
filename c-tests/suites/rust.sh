# The Rust tests, for what C cannot reach.
# Taken with the workspace, objrt-headers would get other features than in the headers suite, and
# cbindgen would be compiled twice.
rust_tests() {
    $CARGO test --locked -q --workspace --exclude objrt-headers &&
        $CARGO test --locked -q -p objrt-headers
}
check "Rust tests" rust_tests
