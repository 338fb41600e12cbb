# shellcheck shell=bash
# For the suites of checkers.

# reports_name_callers PATTERN FLAG...: under $RUN, each stack with the faulty method goes on to
# these callers.
reports_name_callers() {
    local source=c-tests/checkers/inside_a_hooked_call.c hooks
    build_c $source -fno-omit-frame-pointer "${@:2}" || return
    for hooks in '' b af biiaf; do
        ! run "$(program_of $source)" "$hooks" 2>"$out/report" || return
        cat "$out/report"
        grep -v SUMMARY "$out/report" | grep -owE 'faulty_method|(direct|outer)_caller' |
            tr '\n' ' ' | grep -xE "(faulty_method $1 )+" || return
    done
}
