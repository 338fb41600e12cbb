# Objective-C alone. CMake names the static library in the links of both the others.
cmake_minimum_required(VERSION 3.16)
project(layered OBJC)
find_package(objrt REQUIRED)
add_compile_options(-Wall -Wextra -Werror)

add_library(archive STATIC class.m category.m)
target_link_libraries(archive PUBLIC ${RUNTIME})

add_library(library SHARED library.m)
target_link_libraries(library PUBLIC archive)

add_executable(program main.m)
target_link_libraries(program library)

install(TARGETS program library LIBRARY DESTINATION lib)
