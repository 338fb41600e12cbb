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

# The compilers and flags of this run are not for that CPU.
cross_make() {
    env -u CC -u CXX -u RUN -u SUITES -u TEST -u MAKEFLAGS \
        make TARGET=$triple PROFILE="$PROFILE" "$@"
}

# Its tests count as this run's, and ONLY chooses among them.
builds_and_runs() { cross_make all && nest aarch64 cross_make check ONLY="$1"; }
only=${ONLY:-}
ONLY='' check "aarch64: builds, and runs its suites" builds_and_runs "$only"
