#!/usr/bin/env bash
# run.sh SECONDS [TARGET...]: fuzzes each target for that long. `make fuzz` calls this.
set -euo pipefail
cd "$(dirname "$0")"
duration=$1
shift
if ! cargo +nightly fuzz --version >/dev/null 2>&1; then
    echo "fuzzing needs: rustup toolchain install nightly && cargo install cargo-fuzz" >&2
    exit 1
fi

cargo +nightly fuzz build --fuzz-dir . --codegen-units 16
for target in ${*:-$(basename -s .rs fuzz_targets/*.rs)}; do
    mkdir -p "corpus/$target" "artifacts/$target"
    log=artifacts/$target/log
    runs=0
    # Signatures and attribute strings are kept for ever, so each round is a new process.
    for ((end = SECONDS + duration; SECONDS < end; )); do
        target/*-linux-gnu/release/"$target" "corpus/$target" -dict=encodings.dict -max_len=2048 \
            -artifact_prefix="artifacts/$target/" -timeout=10 -malloc_limit_mb=256 -runs=200000 \
            -max_total_time=$((end - SECONDS + 1)) 2>"$log" || { tail -n 60 "$log" && exit 1; }
        runs=$((runs + $(awk '/^Done/ { print $2 }' "$log")))
    done
    echo "$target: $runs inputs, no failure"
done
