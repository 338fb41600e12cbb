# Debian's own binaries write the same output and files, and exit alike, on both runtimes.
needs unar command -v lsar || return 0
needs gnustep-base-runtime command -v plparse || return 0
needs python3 python3 --version || return 0
needs zip zip -v || return 0

inputs=$PWD/$shared/drop-in
make_inputs() {
    mkdir -p "$inputs" && python3 c-tests/gcc/inputs.py "$inputs" &&
        cd "$inputs" && zip -q -P secret encrypted.zip xml.plist text.plist
}
(make_inputs) || check "the drop-in's inputs" false

# transcript LIBRARY-PATH COMMAND...: all that it does, in an empty folder that is its home.
transcript() (
    scratch=$PWD/$out/home
    export LD_LIBRARY_PATH=$1 HOME=$scratch GNUSTEP_CONFIG_FILE=$scratch/.conf LC_ALL=C.UTF-8
    shift
    rm -rf "$scratch" && mkdir -p "$scratch" && cd "$scratch" || exit
    # Base takes the home folder from the password file, and not from HOME.
    cp /etc/GNUstep/GNUstep.conf .conf
    printf '%s\n' "GNUSTEP_USER_DEFAULTS_DIR=$scratch/defaults" \
        "GNUSTEP_USER_DIR_LIBRARY=$scratch/library" >>.conf
    chmod 600 .conf
    "$@" >.stdout 2>.stderr
    echo "exit status $?"
    cat .stdout
    # A log line starts with the time and the process, and a description may hold an address.
    sed -E 's/^[-0-9]+ [:.0-9]+ ([a-z]+)\[[:0-9]+\]/\1/; s/0x[0-9a-f]{8,}/ADDRESS/g' .stderr
    find . -type f ! -name '.*' -exec cksum {} + | sort
)

# alike PATTERN COMMAND...: the pattern, which the transcript must match, shows that it did its job.
alike() {
    local pattern=$1 ours=$PWD/$BUILD/lib/objrt
    shift
    LD_LIBRARY_PATH=$ours ldd "$(command -v lsar)" | grep -qF "$ours/libobjc.so.4" &&
        transcript "" "$@" >"$out/theirs" && transcript "$ours" "$@" >"$out/ours" &&
        diff -a "$out/theirs" "$out/ours" &&
        { grep -qaE "$pattern" "$out/ours" || ! cat "$out/ours"; }
}

list_and_extract() {
    lsar -l "$@"; echo "lsar: $?"
    # These two hold addresses.
    lsar -json "$@" | grep -vE 'XAD(First|Next)SolidEntry'; echo "lsar -json: ${PIPESTATUS[0]}"
    lsar -test "$@"; echo "lsar -test: $?"
    unar "$@"
}
for name in deflate.zip bzip2.zip files.tar.xz; do
    check "drop-in: $name" alike "^[0-9]+ 3520 .*le 11.txt" list_and_extract "$inputs/$name"
    for damage in cut garbled; do
        check "drop-in: $damage-$name" \
            alike "exit status 1" list_and_extract "$inputs/$damage-$name"
    done
done
for name in empty.zip absent.zip; do
    check "drop-in: $name" alike "exit status 1" list_and_extract "$inputs/$name"
done
check "drop-in: the right password" \
    alike "^[0-9 ]+ .*xml.plist" list_and_extract -p secret "$inputs/encrypted.zip"
check "drop-in: a wrong password" \
    alike "exit status 1" list_and_extract -p guess "$inputs/encrypted.zip"
check "drop-in: no password" alike "password" list_and_extract "$inputs/encrypted.zip"

for name in {xml,text}.plist; do
    check "drop-in: $name" alike "a dictionary" plparse "$inputs/$name"
    check "drop-in: damaged $name" alike "Parsing" plparse "$inputs"/{cut,garbled}-"$name"
done

edit_defaults() {
    defaults write Example list '(1, two, { three = <03>; })'; echo "write: $?"
    defaults write Example broken '(1, {'; echo "bad write: $?"
    defaults write Example gone soon && defaults delete Example gone; echo "delete: $?"
    defaults read Example gone; echo "bad read: $?"
    defaults read Example
}
check "drop-in: defaults" alike "defaults/Example.plist" edit_defaults
