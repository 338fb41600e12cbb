# The runtime's own features on the objects of GNUstep Base.
needs gobjc gcc -x objective-c -fsyntax-only /dev/null || return 0
needs libgnustep-base-dev test -f /usr/include/GNUstep/Foundation/Foundation.h || return 0

objc_compiler='gcc -Wno-cast-function-type'
base_libraries="-L$BUILD/lib/objrt -lobjc -lgnustep-base"

# with_base SOURCE FLAG...
with_base() {
    export HOME=$PWD/$out LD_LIBRARY_PATH=$PWD/$BUILD/lib/objrt
    # shellcheck disable=SC2086
    $objc_compiler -std=gnu11 -O1 -g -Wall -Wextra -Werror -Wno-unused-parameter \
        -pthread -fobjc-exceptions -fconstant-string-class=NSConstantString -DGNUSTEP \
        -Iinclude -isystem /usr/include/GNUstep "$@" -o "$(program_of "$1")" \
        $base_libraries && alone_if_threaded "$1" && run "$(program_of "$1")"
}
for source in c-tests/gcc/base/*.m; do
    check "$source" with_base "$source"
done

observing_zombies() {
    NSZombieEnabled=YES NSDeallocateZombies=YES with_base c-tests/gcc/base/observing.m
}
check "c-tests/gcc/base/observing.m, with zombies" observing_zombies

base_first="-lgnustep-base $PROGRAM_LIBS"
base_libraries=$base_first check "c-tests/gcc/base/aspects.m, with Base linked first" \
    with_base c-tests/gcc/base/aspects.m

needs clang-19 clang-19 --version || return 0
objc_compiler='clang-19 -fobjc-runtime=gcc -fblocks'
source=c-tests/gcc/base/clang/block_hooks.m
check "$source" with_base $source
base_libraries=$base_first check "$source, with Base linked first" with_base $source -DSHADOWED
