# Random signatures through every way of making a call, with the C compiler as the judge.
signatures() {
    local source=$out/signatures-$1.c
    $CARGO run --locked -q -p objrt-signatures -- --seed "$1" --count "$2" >"$source" &&
        run_c "$source" -Wno-psabi -Ic-tests/signatures c-tests/signatures/driver.c
}
check "300 random signatures" signatures "${SEED:-1}" 300
