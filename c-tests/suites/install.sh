# Installs outside the checkout, from the tarball and from a clone, and builds with pkg-config alone.
needs pkg-config pkg-config --version || return 0
needs "git, and a git checkout" git cat-file -e HEAD:Cargo.toml || return 0
# The runner removes it.
away=$(mktemp -d)

# make_in FOLDER ARGUMENT...
make_in() { outside make -s PROFILE=quick -C "$@"; }

# runs_installed PREFIX SOURCE PKG-CONFIG-FLAG COMPILER-FLAG...
runs_installed() {
    local flags
    # shellcheck disable=SC2162 # pkg-config escapes spaces
    read -a flags < <(PKG_CONFIG_PATH=$1/lib/pkgconfig pkg-config --cflags --libs $3 objrt) &&
        $CC "$2" -o "$out/program" "${flags[@]}" "${@:4}" && "$out/program"
}

make_tarball() {
    mkdir -p "$away/tarball" && make -s dist &&
        tar -xmzf "$(ls -t build/objrt-*.tar.gz | head -n 1)" -C "$away/tarball" --strip-components=1
}
unpack() { MAKEFLAGS='' once tarball make_tarball; }

from_tarball() {
    unpack && make_in "$away/tarball" install PREFIX="$away/my prefix" &&
        runs_installed "$away/my prefix" examples/demo.c ''
}

linked_statically() {
    unpack && make_in "$away/tarball" install PREFIX="$away/static" &&
        runs_installed "$away/static" examples/demo.c --static -static
}

beside_rust() {
    unpack && make_in "$away/tarball" install PREFIX="$away/beside" &&
        rm "$away"/beside/lib/libobjrt.so* &&
        rustc --edition 2024 -O --crate-type staticlib c-tests/install/neighbour.rs -o "$out/n.a" &&
        runs_installed "$away/beside" c-tests/install/beside_rust.c --static "$out/n.a" &&
        nm -gj --defined-only "$away/beside/lib/libobjrt.a" | grep -v '^$\|:$' | sort |
        diff - <(sort exports/*.txt)
}

staged_and_removed() {
    local usr=$away/stage/usr
    mkdir -p "$usr/lib" && touch "$usr/lib/libother.so" &&
        unpack && make_in "$away/tarball" install PREFIX=/usr DESTDIR="$away/stage" &&
        grep -qx prefix=/usr "$usr/lib/pkgconfig/objrt.pc" &&
        ! grep -q rpath "$usr/lib/pkgconfig/objrt.pc" &&
        [[ -f $usr/lib/objrt/libobjc.so.4 && -f $usr/lib/objrt/libobjc.so.4.6 ]] &&
        [[ ! -e $usr/lib/libobjc.so && ! -e $usr/include/objc ]] &&
        readelf -S "$usr/lib/libobjrt.so" >"$out/sections" &&
        grep -q symtab "$out/sections" && ! grep -q debug_info "$out/sections" &&
        make_in "$away/tarball" uninstall PREFIX=/usr DESTDIR="$away/stage" &&
        [[ $(find "$usr" ! -type d -o -name '*objrt*') == "$usr/lib/libother.so" ]]
}

refuses_a_relative_prefix() {
    unpack && make_in "$away/tarball" install PREFIX=here 2>&1 | grep 'absolute path' &&
        [[ ! -e $away/tarball/here ]]
}

from_clone() {
    git clone -q "file://$PWD" "$away/clone" && make_in "$away/clone" install PREFIX="$away/cloned" &&
        rm -rf "$away/clone" && runs_installed "$away/cloned" examples/demo.c '' &&
        runs_installed "$away/cloned" c-tests/install/traced.c '' &&
        "$away/cloned/bin/objrt-trace" "$out/program" 2>&1 | grep -F 'Bell ring'
}

# The driver finds its files from its own path, wherever that is now.
driver_moved() {
    unpack && make_in "$away/tarball" install PREFIX="$away/before" &&
        mv "$away/before" "$away/after, it's moved" &&
        ln -s "$away/after, it's moved/bin/objrt-cc" "$out/compiler" &&
        "$out/compiler" -fobjc-arc c-tests/cc/hello.m -o "$out/program" &&
        [[ $("$out/program") == hello ]] &&
        ldd "$out/program" | grep -F "$away/after, it's moved/lib/" &&
        diff -r include/darwin "$away/after, it's moved/include/objrt/darwin" &&
        [[ -f "$away/after, it's moved/share/man/man1/objrt-cc.1" ]]
}

# without_driver PACKAGE SOURCE FLAG...: also checks that the driver has the same flags.
without_driver() {
    local prefix="$away/for $1" flags flag driver_command
    unpack && make_in "$away/tarball" install PREFIX="$prefix" || return
    # shellcheck disable=SC2162 # pkg-config escapes spaces
    read -a flags < <(PKG_CONFIG_PATH=$prefix/lib/pkgconfig pkg-config --cflags --libs "$1") &&
        clang-19 "${flags[@]}" "${@:3}" -Werror -fobjc-arc "$2" -o "$out/program" &&
        [[ $("$out/program") == hello ]] || return
    clang-19 "${flags[@]}" "${@:3}" -DFIRST=Tanker -DSECOND=Truck -DTHIRD=Vehicle \
        c-tests/layout/any-order.m -o "$out/backwards" && "$out/backwards" || return
    local option=()
    [[ $1 != objrt-foundation ]] || option=(--foundation)
    driver_command=$("$prefix/bin/objrt-cc" "${option[@]}" --print-command) || return
    for flag in "${flags[@]}"; do
        flag=${flag#-Xclang=}
        [[ $driver_command == *"${flag#-isystem}"* ]] || return
    done
}

# Build systems rewrite the flags that pkg-config gives them.
through_build_systems() {
    local prefix=$away/systems project=$out/project
    unpack && make_in "$away/tarball" install PREFIX="$prefix" && mkdir "$project" || return
    cp c-tests/check.h "$out" && cp c-tests/layout/related.m c-tests/layout/{CMakeLists.txt,meson.build} "$project"
    export PKG_CONFIG_PATH=$prefix/lib/pkgconfig OBJC=clang-19
    cmake -S "$project" -B "$out/cmake" && cmake --build "$out/cmake" && "$out/cmake/related" &&
        meson setup "$out/meson" "$project" && meson compile -C "$out/meson" && "$out/meson/related"
}

check "install from the tarball, to a path with a space" from_tarball
check "install, and link statically" linked_statically
check "install, and link beside another Rust static library" beside_rust
check "install with DESTDIR, and uninstall" staged_and_removed
check "install refuses a relative PREFIX" refuses_a_relative_prefix
if needs clang-19 clang-19 --version; then
    check "install, move, and run objrt-cc through a link" driver_moved
    check "install, and compile Objective-C with no driver" \
        without_driver objrt-objc c-tests/cc/hello.m
    needs cmake cmake --version && needs meson meson --version &&
        check "install, and give CMake and Meson the flags" through_build_systems
    needs libgnustep-base-dev test -f /usr/include/GNUstep/Foundation/Foundation.h &&
        check "install, and use Base with no driver" \
            without_driver objrt-foundation c-tests/cc/foundation.m \
            -isystem "$(gnustep-config --variable=GNUSTEP_SYSTEM_HEADERS)"
fi
# Cargo cannot tell the clone from the tarball, so the tarball's tests must be over.
wait
check "install from a clone, and trace" from_clone
