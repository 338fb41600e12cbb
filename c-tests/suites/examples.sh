# The examples that need nothing but the library.
for source in examples/*.c; do
    check "$source" run_c "$source"
done
