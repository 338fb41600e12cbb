# The suites that make/target.mk lists, cross-compiled for AArch64 and run under qemu-user.
triple=aarch64-unknown-linux-gnu
[[ $(uname -m) != aarch64 ]] || return 0

has_rust_target() {
    test -d "$("${TARGET_RUSTC:-rustc}" --print target-libdir --target $triple)"
}
# This package brings the C compiler and the C library too.
needs g++-aarch64-linux-gnu aarch64-linux-gnu-g++ --version || return 0
needs qemu-user qemu-aarch64 --version || return 0
needs "rustup, and then: rustup target add $triple" has_rust_target || return 0

# Its tests count as this run's. The compilers and flags of this run are not for that CPU.
failed_before=$failed
while IFS= read -r line; do
    case $line in
    "ok    "*) passed=$((passed + 1)) ;;
    "FAIL  "*) failed=$((failed + 1)) ;;
    "skip  "*) skipped=$((skipped + 1)) ;;
    "      "*) echo "$line" && continue ;;
    *) continue ;;
    esac
    echo "${line:0:6}aarch64: ${line:6}"
done < <(
    env -u CC -u CXX -u RUN -u SUITES -u MAKEFLAGS \
        make check TARGET=$triple PROFILE="$PROFILE" 2>&1 | tee "$out/aarch64.log"
)
reached_the_end() {
    tail -n 40 "$out/aarch64.log" && grep -Eq '^[0-9]+ passed, 0 failed$' "$out/aarch64.log"
}
[[ $failed != "$failed_before" ]] || ONLY='' check "aarch64: builds, and runs its suites" reached_the_end
