# The Rust tests, for what C cannot reach.
check "Rust tests" $CARGO test --locked -q --workspace
