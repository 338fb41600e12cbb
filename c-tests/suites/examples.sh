# The examples that need nothing but the library.
for source in examples/*.c; do
    check "$source" run_shared_c "$source"
done

logs_calls() {
    run_shared_c examples/call_logging.c | sed -E 's/ 0x[0-9a-f]+>/>/' >"$out/log" &&
        diff - "$out/log" <<'END'
-[Counter arrange:choosing:](<Counter>, 3, 2)
  -[Counter factorial:](<Counter>, 3)
    -[Counter factorial:](<Counter>, 2)
      -[Counter factorial:](<Counter>, 1)
      -[Counter factorial:](<Counter>, 1) = 1
    -[Counter factorial:](<Counter>, 2) = 2
  -[Counter factorial:](<Counter>, 3) = 6
  -[Counter factorial:](<Counter>, 1)
  -[Counter factorial:](<Counter>, 1) = 1
-[Counter arrange:choosing:](<Counter>, 3, 2) = 6
END
}
check "examples/call_logging.c: its log" logs_calls

hot_fix() {
    local fix=examples/hot_fix/fix.c program=examples/hot_fix/program.c
    build_c $fix -shared -fPIC && build_c $program -ldl &&
        run "$(program_of $program)" "$(program_of $fix)"
}
check examples/hot_fix hot_fix
