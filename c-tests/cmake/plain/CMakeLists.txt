# One program, from SOURCE, in a project that enables LANGUAGES.
cmake_minimum_required(VERSION 3.16)
project(plain ${LANGUAGES})
find_package(objrt ${WANTED} REQUIRED ${COMPONENTS})
if(LATER_LANGUAGE)
  enable_language(${LATER_LANGUAGE})
endif()

add_executable(program ${SOURCE})
target_compile_options(program PRIVATE -Wall -Wextra -Werror ${OPTIONS})
target_link_libraries(program ${LIBRARIES})
install(TARGETS program)
