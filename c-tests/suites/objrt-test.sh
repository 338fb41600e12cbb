# shellcheck shell=bash
# objrt-test, on the example, on c-tests/objrt-test, and on projects that are written here.
needs_driver && needs_gnustep && needs ninja-build ninja --version || return 0
needs python3 python3 --version || return 0
[[ -z $TARGET ]] || return 0
tool=$PWD/$BUILD/bin/objrt-test fixtures=$PWD/c-tests/objrt-test example=$PWD/examples/semver

# ends STATUS ARGUMENT...: runs it in $out, and keeps what it prints in the files stdout and stderr.
ends() {
    [[ $out == /* ]] || out=$PWD/$out
    cd "$out" && ulimit -c 0 || return
    HOME=$out "$tool" "${@:2}" >stdout 2>stderr
    local status=$?
    cat stderr stdout
    [[ $status == "$1" ]]
}
totals() { [[ $(tail -n 1 stdout) == "$1" ]]; }
compiled() { [[ $(sed -n 's,^\[.*\] compiling .*/,,p' stderr | sort | xargs) == "$1" ]]; }

# write FILE LINE...
write() { mkdir -p "$(dirname "$out/$1")" && printf '%s\n' "${@:2}" >"$out/$1"; }

# write_test FILE CLASS STATEMENTS LINE...: the lines come before the class.
write_test() {
    write "$1" "${@:4}" '#import <XCTest/XCTest.h>' "@interface $2 : XCTestCase @end" \
        "@implementation $2 - (void)testIt { $3 } @end"
}

lists_and_filters() {
    ends 0 "$example" && totals "4 passed, 0 failed" &&
        ends 0 "$example" --list --filter '*/testRe*' && [[ ! -s stderr ]] &&
        diff stdout <(printf 'SVVersionTests/%s\n' testReadsEachPart testRefusesWhatIsNotAVersion) &&
        ends 0 "$example" --filter '*Build' --filter '*Part' && totals "2 passed, 0 failed" &&
        .objrt-test/Tests.build/Tests.xctest/Tests '*Build' 2>&1 | grep -c ^finish | grep -x 1 &&
        ends 2 "$example" --filter Nothing && grep -F "'Nothing' matches no test" stderr
}
check "objrt-test: the example, --list and --filter" lists_and_filters

# fails TITLE MESSAGE [FRAME]
fails() {
    awk -v start="error: $1 : $2" 'on && !/^    / { exit } index($0, start) { on = 1 } on' stdout >failure
    grep -qF "${3:+from $3 (}" failure || { echo "no such failure: $*" && false; }
}

goes_on() {
    local segv="crashed with SIGSEGV"
    ends 1 "$fixtures/endings" --timeout 2s && totals "3 passed, 15 failed" &&
        fails '+[BadLoad load]' "$segv" crash &&
        fails '+[BadDiscovery testInvocations]' "crashed with SIGABRT" abort &&
        fails '-[BadSetUp testOne]' "in +setUp: $segv" '+[BadSetUp setUp]' &&
        fails '-[BadSetUp testTwo]' "in +setUp: $segv" &&
        fails '-[BadTearDown testTheLast]' "after the test" '+[BadTearDown tearDown]' &&
        fails '-[Endings testCallOfNull]' "$segv" '-[Endings testCallOfNull]' &&
        fails '-[Endings testCrash]' "$segv" '-[Endings testCrash]' && grep '/Endings.m:6: error' failure &&
        fails '-[Endings testCrashOnAnotherThread]' "$segv" crash &&
        fails '-[Endings testExit]' "exited with status 0" '-[Endings testExit]' &&
        fails '-[Endings testHang]' "timed out after 2s" '-[Endings testHang]' &&
        fails '-[Endings testKill]' "crashed with SIGKILL" &&
        fails '-[Endings testOverflow]' "$segv" '-[Endings testOverflow]' &&
        fails '-[Endings testOverflowOnAnotherThread]' "$segv" '-[Endings recurse]' &&
        fails '-[Endings testThrowOnAnotherThread]' "" && grep 'Thread\]_block_invoke' failure
}
check "objrt-test: a test that ends its process fails alone" goes_on

keeps_text() {
    ends 1 "$fixtures/text" --junit report.xml && totals "1 passed, 1 failed, 1 skipped" &&
        [[ $(grep -c '^[0-9]* passed' stdout) == 1 && $(grep -c '^[^ ].*: error: ' stdout) == 1 ]] &&
        grep -F '/Text.m:12: error: -[Text testFails] : failed - <a' stdout &&
        grep '^   | .*9 passed, 0 failed$' stdout && python3 "$fixtures/read_report.py" report.xml
}
check "objrt-test: output and messages stay text" keeps_text

builds_as_xcode_would() {
    local top=$'a $b #c: d\'s %' kit
    kit=$top/Kit
    write "$kit/include/Kit/Kit.h" '#import <Kit/Deep.h>' 'int one(void), two(void), three(void);' &&
        write "$kit/sub/folder/Deep.h" '@interface Deep : NSObject @end' &&
        write "$kit/Deep.m" '#import "Deep.h"' '@implementation Deep @end' 'int main(void) { return 1; }' &&
        write "$kit/a/same.c" 'int one(void) { return 1; }' 'int main(void) { return 1; }' &&
        write "$kit/b/same.c" '#include <dispatch/dispatch.h>' \
            'int two(void) { return DEBUG + TARGET_OS_MAC; }' &&
        write "$kit/three.cpp" '#include <string>' \
            'extern "C" int three() { return std::to_string(100).size(); }' &&
        write "$kit/Manual.m" '#import <Foundation/Foundation.h>' 'id keep(id it) { return [it retain]; }' &&
        write "$kit/NoFoundation.m" 'typedef int NSArray;' 'static NSArray unused;' &&
        write "$kit/Quiet.m" '#define NS_BLOCK_ASSERTIONS' '#import <Foundation/Foundation.h>' \
            'void quiet(void) { NSCAssert(0, @"on"); }' &&
        write "$kit/.hidden/Bad.m" '#error' && write "$kit/Old/Bad.m" '#error' &&
        ln -s .. "$out/$kit/sub/loop" && ln -s ../.. "$out/$kit/sub/above" && ln -s none "$out/$kit/gone.m" &&
        write "$top/Source/Other.h" '#define OTHER 4' &&
        write "$kit/a/Own.h" '#error' && write "$top/Tests/sub/Own.h" '' &&
        write "$top/Tests/Supporting Files/Prefix.pch" '#import <Cocoa/Cocoa.h>' '#define FIVE 5' &&
        write "$top/Tests/Model.swift" 'class Model {}' && write "$top/Tests/Fixtures/a b.txt" text &&
        write_test "$top/Tests/Imports.m" Imports '
            XCTAssertEqual(one() + two() + three() + OTHER + FIVE, 15);
            XCTAssertNotNil([Deep new]); XCTAssertThrows(({ NSAssert(0, @"on"); }));
            XCTAssertNoThrow(quiet());' \
            $'\xef\xbb\xbf@import Foundation;\r' \
            '@import Kit; @import ObjectiveC.runtime; void quiet(void);' \
            '_Static_assert(__LINE__ == 3, "");' '#import <Other/Other.h>' '#import <Tests-Swift.h>' &&
        write_test "$top/Tests/Resources.mm" Resources '
            NSBundle *bundle = [NSBundle bundleForClass:self.class];
            XCTAssertNotNil([bundle pathForResource:@"a b" ofType:@"txt"]);
            XCTAssertNotNil([bundle pathForResource:@"a b" ofType:@"txt" inDirectory:@"Fixtures"]);' \
            '@import XCTest;' '#import "Own.h"' || return
    local command=("$kit" "$top/Source" "$top/Tests/")
    command+=(--exclude Old --no-arc 'Man*.m' --build-dir "$kit/out put")
    ends 0 "${command[@]}" && totals "2 passed, 0 failed" && ! grep -v '^\[' stderr &&
        ends 0 "${command[@]}" && [[ ! -s stderr ]] &&
        write "$top/Source/Other.h" '#define OTHER 5' && ends 1 "${command[@]}" && compiled Imports.m &&
        grep -F "$top/Tests/Imports.m:9: error: -[Imports testIt]" stdout
}
check "objrt-test: builds as Xcode would, in an awkward path" builds_as_xcode_would

rebuilds() {
    write Kit/a.c '#include "a.h"' 'int a = A;' && write Kit/sub/a.h '#define A 1' &&
        write Kit/b.c 'static int b;' && write Kit/data.txt one &&
        write_test Kit/T.m T 'extern int a; XCTAssertEqual(a, 1);' && ends 0 Kit && compiled "T.m a.c b.c" &&
        write Kit/new/c.h '' && write Kit/new/c.c '#include "c.h"' && ends 0 Kit && compiled c.c &&
        write Kit/a.h '#define A 2' && ends 1 Kit && compiled a.c &&
        rm Kit/a.h Kit/data.txt && ends 0 Kit && compiled a.c &&
        [[ -z $(find .objrt-test -name data.txt) ]] &&
        ends 0 Kit -- -Wall && compiled "T.m a.c b.c c.c" && grep 'warning: unused' stderr &&
        ends 2 Kit --exclude T.m -- -Wall && compiled "" && grep 'there is no test' stderr
}
check "objrt-test: rebuilds what has changed, and no more" rebuilds

# says PATTERN ARGUMENT...
says() { ends 2 "${@:2}" && [[ ! -s stdout && $(grep -c -- "$1" stderr) == 1 ]]; }

refuses() {
    mkdir -p "$out/empty" "$out/bare/bin" && cp "$tool" "$out/bare/bin" &&
        write Kit/a.c '#include "a.h"' && write Kit/b.c '#include "a.h"' &&
        write Kit/a.h '#include <None/None.h>' &&
        write Module/a.m '@import None;' && says "'None/None.h' is not found.*Kit/a.h:1" Kit &&
        says "'None/None.h' is not found.*Module/a.m:1" Module &&
        write Kit/a.h 'int 1;' && says 'a.h:1:.*error' Kit &&
        says 'there is no test' empty && says 'cannot read absent' absent && says 'not a folder' Kit/a.c &&
        says "exclude 'z' matches no file" Kit --exclude z &&
        says "no-arc 'z' matches no file" Kit --no-arc z &&
        says "unexpected argument '--fast'" Kit --fast && says 'with its unit' Kit --timeout soon &&
        says 'invalid value' Kit --filter '[' && says 'cannot write absent/a.xml' Kit --junit absent/a.xml &&
        tool=$out/bare/bin/objrt-test says 'run .make gnustep' Kit
}
check "objrt-test: says what is wrong" refuses

# The test's child leaves its session, as that of an NSTask leaves its group.
is_interrupted() {
    write_test Kit/T.m T 'if (!fork()) setsid(); printf("pid %d\n", getpid()); pause();' &&
        cd "$out" || return
    : >stdout
    "$tool" Kit >stdout &
    local runner=$! pids pid
    until [[ $(grep -c pid stdout) == 2 ]]; do kill -0 $runner && sleep 0.1 || return; done
    kill -INT $runner
    wait $runner
    [[ $? == 130 ]] && mapfile -t pids < <(awk '/pid/ { print $NF }' stdout) || return
    for pid in "${pids[@]}"; do [[ ! -e /proc/$pid ]] || return; done
}
check "objrt-test: Ctrl-C leaves no process" is_interrupted

# Without Cargo, `make install` takes what is built.
make_built() { MAKEFLAGS='' make -s CARGO=none BUILD="$BUILD" "$@"; }

works_installed() {
    local away checkout=$PWD
    away=$(mktemp -d) && mkdir -p "$away/sources/$BUILD" &&
        cp -a Makefile Cargo.toml crates debugger docs frameworks include make "$away/sources" &&
        cp -a "$BUILD"/{bin,gnustep,lib} "$away/sources/$BUILD" && cp -R "$example" "$away" &&
        make_built -C "$away/sources" install PREFIX="$away/usr" DESTDIR="$away/stage" &&
        rm -r "$away/sources" && mv "$away/stage$away/usr" "$away/usr" || return
    local tool=$away/usr/bin/objrt-test out=$away
    PATH=$away/usr/gnustep/bin:$PATH "$away/usr/bin/objrt-cc" --foundation -fobjc-arc \
        c-tests/cc/foundation.m -o "$away/hello" && [[ $(HOME=$away "$away/hello") == hello ]] &&
        ends 0 semver && totals "4 passed, 0 failed" && [[ -f usr/share/man/man1/objrt-test.1 ]] &&
        ldd hello .objrt-test/*/*/Tests >libraries && grep -F "$away/usr/gnustep/lib/libgnustep" libraries &&
        ! grep -rIF "$checkout/" usr libraries && ! grep -aF "$checkout/" .objrt-test/*/.ninja_deps &&
        [[ -z $(find usr -xtype l) ]] &&
        touch usr/bin/objrt-cc && ends 0 semver && compiled "SVVersionTests.m SemVer.m" &&
        touch usr/gnustep/lib/mine && make_built -C "$checkout" uninstall PREFIX="$away/usr" &&
        [[ $(find usr ! -type d) == usr/gnustep/lib/mine ]]
}
check "objrt-test: installed, without the sources" works_installed

skips_a_prefix() {
    make_built install PREFIX="/a b" DESTDIR="$out" 2>&1 | grep 'gnustep-make cannot work' &&
        [[ -x "$out/a b/bin/objrt-cc" && ! -e "$out/a b/gnustep" ]]
}
check "objrt-test: install leaves gnustep out of a prefix with a space" skips_a_prefix
