# The API as a whole, from the headers' own list of functions.
api=$shared/api
mkdir -p "$api"
printf '#include <objc/%s>\n' $(basename -a include/objc/*.h) >"$api/public_headers.h"
$CC -E -Iinclude "$api/public_headers.h" | awk -f c-tests/api/prototypes.awk >"$api/prototypes"
sort exports/*.txt >"$api/listed"

exports_are_as_listed() {
    readelf --dyn-syms --wide "$BUILD/lib/libobjrt.so" |
        awk '$5 ~ /GLOBAL|WEAK/ && $7 != "UND" { print $8 }' | sort | diff -u "$api/listed" -
}
check "api: the library exports exactly exports/*.txt" exports_are_as_listed

declared_functions_are_exported() {
    grep -qx objc_msgSend "$api/prototypes" &&
        ! cut -f1 "$api/prototypes" | grep -vxFf "$api/listed"
}
check "api: every function in the headers is exported" declared_functions_are_exported

survives_nulls() {
    awk -f c-tests/api/null_calls.awk c-tests/api/not_called.txt "$api/prototypes" \
        >"$out/null_calls.h" && run_c c-tests/api/null_arguments.c -O0 -I"$api" -I"$out"
}
check "api: every function survives NULL in every position" survives_nulls
