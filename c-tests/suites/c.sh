# The C programs, each about one behaviour.
for source in c-tests/{core,reflection,memory,forwarding,hooks}/*.c; do
    check "$source" run_shared_c "$source"
done
