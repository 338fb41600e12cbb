# The runtime's own features on the objects of GNUstep Base.
needs gobjc gcc -x objective-c -fsyntax-only /dev/null || return 0
needs libgnustep-base-dev test -f /usr/include/GNUstep/Foundation/Foundation.h || return 0

with_base() {
    export HOME=$PWD/$out LD_LIBRARY_PATH=$PWD/$BUILD/lib/objrt
    # shellcheck disable=SC2086
    gcc -std=gnu11 -O1 -g -Wall -Wextra -Werror -Wno-unused-parameter -Wno-cast-function-type \
        -pthread -fobjc-exceptions -fconstant-string-class=NSConstantString -DGNUSTEP \
        -Iinclude -isystem /usr/include/GNUstep "$1" -o "$(program_of "$1")" \
        -lgnustep-base $PROGRAM_LIBS && run "$(program_of "$1")"
}
for source in c-tests/gcc/base/*.m; do
    check "$source" with_base "$source"
done

observing_zombies() {
    NSZombieEnabled=YES NSDeallocateZombies=YES with_base c-tests/gcc/base/observing.m
}
check "c-tests/gcc/base/observing.m, with zombies" observing_zombies
