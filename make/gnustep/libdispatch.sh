#!/usr/bin/env bash
# shellcheck shell=bash
# libdispatch.sh PREFIX JOBS: builds the libdispatch whose source is in this folder, so that its
# objects can become Objective-C's, and installs it. build.sh calls this.
set -euo pipefail

prefix=$1
ours=$(realpath "$(dirname "$0")/../../frameworks/Dispatch")

# edit FILE SED-COMMAND: another version of the source may not have the line.
edit() {
    sed -E -i.before "$2" "$1"
    if cmp -s "$1" "$1.before"; then
        echo "this version of libdispatch cannot be used: '$2' changes nothing in $1" >&2
        exit 1
    fi
}

# An object's first word points at its vtable. With room for a class pair there, it is an isa.
edit os/object_private.h 's/void \(\*_os_obj_xref_dispose\)/void *objrt_class[32], *objrt_metaclass[32]; &/'
edit src/object_internal.h 's/const (struct \w+##_vtable_s OS_OBJECT_CLASS_SYMBOL)/\1/'
# Each work item has an autorelease pool, unless its queue was made to have none.
edit src/object_internal.h 's/\(flags\) & DISPATCH_INVOKE_AUTORELEASE_ALWAYS/!((flags) \& DISPATCH_INVOKE_AUTORELEASE_NEVER)/'
# On Darwin a blocked worker is replaced at once, and on Linux only after a second. So there are spare ones.
edit src/queue.c 's/(thread_pool_size = \(int32_t\))(dispatch_hw_config\(active_cpus\))/\1MAX(\2, 16)/'
edit src/event/workqueue.c 's/(target_runnable = \(int\))(dispatch_hw_config\(active_cpus\))/\1MAX(\2, 16)/'
# Version 6.0 has warnings under clang 19.
edit cmake/modules/DispatchCompilerWarnings.cmake 's/:-Werror>/:-w>/'

cp "$ours/vtables.c" "$ours/vtables.h" src
echo 'target_sources(dispatch PRIVATE vtables.c)' >>src/CMakeLists.txt
# objrt is the blocks runtime.
cat >src/BlocksRuntime/CMakeLists.txt <<END
add_library(BlocksRuntime INTERFACE)
target_include_directories(BlocksRuntime INTERFACE \${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(BlocksRuntime INTERFACE objc)
add_library(BlocksRuntime::BlocksRuntime ALIAS BlocksRuntime)
set_property(GLOBAL APPEND PROPERTY DISPATCH_EXPORTS BlocksRuntime)
install(TARGETS BlocksRuntime EXPORT dispatchExports)
END

# The valgrind of Debian 12 cannot read clang's DWARF 5.
CFLAGS=-gdwarf-4 CXXFLAGS=-gdwarf-4 cmake -B build -DCMAKE_BUILD_TYPE=RelWithDebInfo \
    -DCMAKE_INSTALL_PREFIX="$prefix" -DCMAKE_INSTALL_LIBDIR=lib -DBUILD_TESTING=OFF \
    -DINSTALL_PRIVATE_HEADERS=ON -DHAVE_OBJC=OFF
cmake --build build --parallel "$2"
cmake --install build
# objrt's <objc/NSObject.h> declares the Aspects interface, which not every program wants.
edit "$prefix/include/os/object.h" 's,<objc/NSObject.h>,<Foundation/NSObject.h>,'
rm "$prefix/include/os/object.h.before"
