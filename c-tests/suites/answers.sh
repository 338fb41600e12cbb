# The questions that objrt-trace answers, about one stripped program on each ABI and Base.
source c-tests/trace/common.sh
source=c-tests/trace/programs/shop.m

# shows EXPECTED ARGUMENT...: what the tracer writes, with no process, address or C function.
shows() {
    timeout 120 "$tracer" "${@:2}" >"$out/out" 2>"$out/err"
    sed -E 's/^\[[0-9]+\] //; s/0x[0-9a-f]{5,}/0x/g' "$out/err" |
        grep -vE 'from ([^-+m]|.\[(NS|GS))|^objrt:|Uncaught exception' | diff <(echo "$1") -
}
# column NUMBERS ARGUMENT...: prints those columns of a table, on one line.
columns() { trace "${@:2}" 2>&1 >/dev/null | tail -n +2 | tr -s ' ' | cut -d' ' -f"$1" | xargs; }
is() { [[ $1 == "$2" ]] || ! echo "$1, not $2"; }

who_calls() {
    shows "-[Item price](<Gift 0x>)
    from +[Shop sell:]
    from main
= 3" -o /dev/stderr --backtrace --method '-[Gift price]' "$shop" sell
}

what_is_thrown() {
    ulimit -c 0
    shows 'throws NSException: Closed: back at\x1b nine
    from +[Shop refuse]
    from main
throws Item
    from main
throws NSException: Uncaught: late
    from main' --exceptions "$shop" throw
}

what_leaks() { is "$(columns 1-4 --objects --class Item --class Gift "$shop" leak)" "Item 6 2 5 Gift 1 0 1"; }

# uses_freed TASK SELECTOR
uses_freed() {
    ulimit -c 0
    shows "-[Item $2] is sent to the freed object 0x
    from main
which was freed
    from +[Shop discard:]
    from main" --zombies "$shop" "$1" && exits 134 --zombies "$shop" "$1"
}
who_uses_freed() {
    uses_freed use parcelOf:into: && uses_freed release release && exits 0 --zombies "$shop" leak &&
        exits 1 --zombies sh -c '"$@"; true' - "$shop" use
}

what_is_here() {
    exits 0 --list --class Item --class Gift "$shop" && grep -v '^// .*shop$' "$out/out" |
        sed 's/(unsigned char)isSold\|(bool)isSold/(char)isSold/' | diff - c-tests/trace/programs/shop.list
}

what_if() {
    exits 0 --zombies --return '-[Item price]=-7' --return '-[Item isSold]=YES' --return '-[* weight]=2.5' \
        --return '-[Item name]=@"a]=b"' --return '-[Item new*]=@"a label that is long"' "$shop" ask &&
        has "$out/out" "-7 1 2.5 a]=b a label that is long"
}

# The tracer has one reference to each text. An initializer that is replaced frees its receiver.
who_owns_it() {
    local method returns=()
    for method in 'Item newLabel' 'Item copy' 'Item name' 'Gift init'; do
        returns+=(--return "-[$method]=@\"a text that is not tagged\"")
    done
    exits 0 --zombies "${returns[@]}" "$shop" replace && has "$out/out" "counts 0 0 2 1" &&
        is "$(columns 1-3 --objects --class Gift "${returns[@]}" "$shop" replace)" "Gift 6 0" &&
        is "$(columns 1-3 --objects --class Gift "${returns[@]:0:6}" --return '-[Gift init]=nil' "$shop" replace)" "Gift 6 0"
}

# ask_all NAME COMPILER...
ask_all() {
    local question
    shop=$PWD/$shared/${1//[^a-zA-Z0-9]/-}-shop
    "${@:2}" -O1 -s -o "$shop" >"$shop.log" 2>&1
    for question in who_calls what_is_thrown what_leaks who_uses_freed what_is_here what_if who_owns_it; do
        check "answers: $1: ${question//_/ }" $question
    done
}

if needs libgnustep-base-dev test -f /usr/include/GNUstep/Foundation/Foundation.h; then
    ask_all "GCC, Debian's Base" gcc -std=gnu11 -DGNUSTEP -fobjc-exceptions -isystem /usr/include/GNUstep \
        -fconstant-string-class=NSConstantString $source -lgnustep-base -lobjc
    check "answers: --zombies in a forked child" exits 0 --zombies --class Gift "$shop" churn
    needs_driver && ask_all "objrt-cc, Debian's Base" "$driver" --foundation $source
fi
needs_driver || return 0
needs_gnustep && PATH=$PWD/$BUILD/gnustep/bin:$PATH ask_all "objrt-cc, clang's Base" "$driver" --foundation $source
# shellcheck disable=SC2086
ask_all "gnustep-2.2" clang-19 -fobjc-runtime=gnustep-2.2 -fexceptions -Iinclude $source $PROGRAM_LIBS
ask_all "objrt-cc" "$driver" $source

own=(--class Shop --class Item)
check "answers: --beneath" shows "+[Shop sell:](Shop, <Item 0x>)
  -[Item price](<Item 0x>) = 3
+[Shop sell:](Shop, <Gift 0x>)
  -[Item price](<Gift 0x>) = 3" -o /dev/stderr --beneath '+[Shop sell:]' "$shop" sell
check "answers: --depth" shows "+[Shop open:](Shop, <Item 0x>)
+[Shop sell:](Shop, <Gift 0x>)" --depth 1 "${own[@]}" "$shop" sell
slow_calls() {
    exits 0 --min-time 25ms --selector wait --selector 'open:' --selector 'isSold' "$shop" sell &&
        has "$out/err" "] +[Shop open:]" "]   -[Item wait]" &&
        shows "objrt-trace: --selector 'z' matches no selector" --min-time 1h --selector z --selector wait "$shop" sell
}
check "answers: --min-time" slow_calls

two_patterns() {
    is "$(columns 2-3 --count --sort calls --method '-[Item *]' --method '-[* dealloc]' --selector dealloc \
        --selector init --top 1 --method '-[Item init]' --exclude-class NSAutoreleasePool "$shop" leak)" "-init 7" &&
        is "$(columns 2-3 --count --method '-[Item de*]' --method '-[Gift d*]' "$shop" leak)" "-dealloc 5"
}
check "answers: patterns that overlap" two_patterns

leaks_in_child() { is "$(columns 1-3 --objects --class Item "$shop" fork)" "Item 2 1"; }
check "answers: a leak in a forked child" leaks_in_child

lists_through_script() {
    printf '#!/bin/sh\nexec "$(dirname "%s")/%s"\n' "$shop" "${shop##*/}" >"$out/script" && chmod +x "$out/script" &&
        shop=$out/script what_is_here
}
check "answers: --list through a script" lists_through_script

sorts() {
    is "$(columns 2 --count --sort total --top 2 "${own[@]}" "$shop" sell)" "+open: -wait" &&
        is "$(columns 2 --count --top 1 "${own[@]}" "$shop" sell)" "-wait" &&
        is "$(columns 1 --objects --sort made --top 1 "$shop" leak)" Item
}
check "answers: --sort and --top" sorts

# frames FILE: the picture is well formed, and these are its frames.
frames() {
    python3 -c 'import sys, xml.dom.minidom as dom
for title in dom.parse(sys.argv[1]).getElementsByTagName("title"):
    print(title.firstChild.data.rsplit(" (", 1)[0])' "$1" | LC_ALL=C sort | paste -sd,
}
draws() {
    local odd=c-tests/trace/trees/escapes.c
    exits 0 --flame "$out/a.svg" "${own[@]}" "$shop" sell && [[ ! -s $out/err ]] &&
        is "$(frames "$out/a.svg")" "+[Shop open:],+[Shop sell:],+[Shop sell:],-[Item price],-[Item price],-[Item wait],all" &&
        exits 0 --flame "$out/b.svg" --min-time 1h "$shop" sell && is "$(frames "$out/b.svg")" "all,no traced calls" &&
        build_c $odd && exits 0 --flame "$out/c.svg" "$(program_of $odd)" && frames "$out/c.svg" | grep -F '+[E\x1b[2J '
}
needs python3 python3 --version && check "answers: --flame" draws

# mismatch PATTERN=VALUE MESSAGE
mismatch() { says 2 "$2" --return "$1" "$shop" ask && [[ ! -s $out/out ]]; }
check "answers: a text for a number" mismatch '-[Item price]=@"x"' '-[Item price] returns int, which cannot be @"x"'
check "answers: a number out of range" mismatch '-[Gift price]=2147483648' "cannot be 2147483648"
check "answers: a value for void" mismatch '-[Item w*]=1' "-[Item wait] returns void"
check "answers: no such value" mismatch '-[Item price]=three' "not a number"
check "answers: the tree shows what is returned" says 0 ") = 9" --class Item --return '-[Item price]=9' "$shop" ask
changes_quietly() { exits 0 "$@" "$shop" ask && [[ ! -s $out/err ]]; }
check "answers: --return alone writes no tree" changes_quietly --return '-[Item price]=9'
check "answers: --load alone writes no tree" changes_quietly --load "$BUILD/lib/libobjrt.so"
check "answers: a bad pattern" says 2 "is not a pattern: at offset 6" --method '-[Item]' "$shop"
check "answers: beneath dealloc" says 2 "only before it runs" --beneath '-[Item dealloc]' "$shop"
check "answers: no such method" says 0 "'-[Gift fly]' matches no method" --method '-[Gift fly]' "$shop"
for options in '--list --count' '--list --zombies' '--sort own' '--top 3' '--count --sort alive' '--depth 0' \
    '--min-time soon' '--quiet' '--flame absent -o ./absent'; do
    # shellcheck disable=SC2086
    check "answers: refuses $options" exits 2 $options true
done
