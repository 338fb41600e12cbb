# Four languages, in a static library, a shared one and a program. The old policies are on purpose.
cmake_minimum_required(VERSION 3.16)
project(mixed C CXX OBJC OBJCXX)
find_package(objrt REQUIRED)

add_compile_options(-Wall -Wextra -Werror $<$<COMPILE_LANGUAGE:OBJC,OBJCXX>:-fobjc-arc>)
set(CMAKE_INSTALL_RPATH $ORIGIN/../lib)

add_library(counter STATIC counter.m twice.m)
target_link_libraries(counter PRIVATE ${RUNTIME})

add_library(guard SHARED guard.mm)
target_link_libraries(guard PRIVATE objrt::objc)

add_executable(program main.c text.cpp)
target_link_libraries(program counter guard objrt::objrt)

install(TARGETS program guard LIBRARY DESTINATION lib)
