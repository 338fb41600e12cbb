# The example that maps objects to JSON.
has_jansson() {
    echo '#include <jansson.h>
        int main(void) { return !json_null(); }' | $CC -x c - -o "$shared/has-jansson" -ljansson
}
needs libjansson-dev has_jansson || return 0
check examples/json/main.c run_c examples/json/main.c examples/json/mapper.c -ljansson
