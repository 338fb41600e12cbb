# The lock-free protocols under loom, in every schedule with this many preemptions or fewer.
for protocol in cache hazard initialize weak; do
    LOOM_MAX_PREEMPTIONS=${LOOM_MAX_PREEMPTIONS:-2} \
        check "models: $protocol" $CARGO run --locked -q -p objrt-models -- $protocol
done
