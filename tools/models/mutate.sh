#!/usr/bin/env bash
# Shows that the models can fail: makes each mistake below in a copy of the source, and expects a
# model to catch it.
set -euo pipefail
cd "$(dirname "$0")/../.."
export CARGO_TARGET_DIR=$PWD/target LOOM_MAX_PREEMPTIONS=${LOOM_MAX_PREEMPTIONS:-2}
copy=$(mktemp -d)
trap 'rm -rf "$copy"; touch tools/models/src/main.rs' EXIT
git ls-files -z | xargs -0 cp --parents -t "$copy"
ulimit -c 0
missed=0
(cd "$copy" && cargo run --locked -q -p objrt-models)

# mutate MODELS FILE SED-SCRIPT
mutate() {
    sed "$3" "src/$2" >"$copy/src/$2"
    cmp -s "src/$2" "$copy/src/$2" && echo "no longer applies: $2: $3" && exit 1
    (cd "$copy" && cargo build --locked -q -p objrt-models)
    if { "$CARGO_TARGET_DIR/debug/objrt-models" "$1"; } >/dev/null 2>&1; then
        echo "MISSED  $2: $3"
        missed=1
    else
        echo "caught  $2: $3"
    fi
    cp "src/$2" "$copy/src/$2"
}

mutate cache dispatch/cache.rs '/class.cache.store/s/Release/Relaxed/'
mutate cache dispatch/cache.rs '/class.cache_mask.store/s/Release/Relaxed/'
mutate cache dispatch/cache.rs '/store(entry.as_ptr/s/Release/Relaxed/'
mutate cache dispatch/cache.rs '/store(later.as_ptr/s/Release/Relaxed/'
mutate hazard sys/hazard.rs '/announced.store(address/{n;d}'
mutate hazard sys/hazard.rs '/announced.store(0, Release/{n;d}'
mutate hazard sys/hazard.rs '/must_reclaim.store(true/{n;d}'
mutate hazard sys/hazard.rs '/let position/{n;n;d}'
mutate hazard sys/hazard.rs '/announced.store(0/s/Release/Relaxed/'
mutate hazard sys/hazard.rs '/which the announcement keeps alive/{n;d}'
mutate weak memory/count.rs '/fetch_sub/s/Release/Relaxed/'
mutate weak memory/count.rs '/^ *fence(Acquire)/d'
mutate weak memory/weak.rs '/self.variable.0.store/s/Release/Relaxed/'
mutate weak memory/weak.rs '/compare_exchange/s/AcqRel/Acquire/'
mutate weak memory/weak_record.rs '/fetch_sub/s/Release/Relaxed/'
mutate weak memory/weak_record.rs '/fetch_or/s/Acquire/Relaxed/'
mutate weak sys/spin_lock.rs '/state.store/s/Release/Relaxed/'
mutate weak sys/spin_lock.rs '/== VACANT/s/Acquire/Relaxed/'
mutate initialize abi/class.rs '/fetch_or/s/AcqRel/Relaxed/'
mutate initialize sys/futex.rs '/sleepers.load/s/SeqCst/Relaxed/'
mutate initialize dispatch/initialize.rs '/&& class.superclass()/d'
exit $missed
