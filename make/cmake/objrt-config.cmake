# What find_package(objrt) reads. It defines these targets, each of which is also a component:
#
#   objrt::objrt        The shared library and its headers, for C and C++ with any compiler.
#   objrt::static       The same, with the static library.
#   objrt::objc         Objective-C with clang, as objrt-cc builds it.
#   objrt::foundation   The same, on GNUstep Base.
#
# Every path is found from this file's own, so the prefix can be moved.

if(CMAKE_VERSION VERSION_LESS 3.19)
  set(objrt_FOUND FALSE)
  set(objrt_NOT_FOUND_MESSAGE "objrt needs CMake 3.19 or later.")
  return()
endif()
cmake_policy(VERSION 3.19)

include("${CMAKE_CURRENT_LIST_DIR}/objrt-objc.cmake")

function(_objrt_add_targets)
  # With a merged /usr, CMake may have come through the link /lib.
  file(REAL_PATH "${CMAKE_CURRENT_FUNCTION_LIST_DIR}" here)
  get_filename_component(libraries "${here}/../.." ABSOLUTE)
  get_filename_component(prefix "${libraries}/@LIBDIR_TO_PREFIX@" ABSOLUTE)

  add_library(objrt::objrt SHARED IMPORTED)
  set_target_properties(objrt::objrt PROPERTIES
    IMPORTED_LOCATION "${libraries}/@SONAME@"
    IMPORTED_SONAME @SONAME@)
  # CMake takes its own run path out as it installs a program. This one stays, as pkg-config's does.
  if(NOT CMAKE_SKIP_RPATH AND NOT CMAKE_SKIP_INSTALL_RPATH AND NOT prefix STREQUAL "/usr")
    target_link_options(objrt::objrt INTERFACE "LINKER:-rpath,${prefix}/lib/objrt")
  endif()

  add_library(objrt::static STATIC IMPORTED)
  set_target_properties(objrt::static PROPERTIES
    IMPORTED_LOCATION "${libraries}/libobjrt.a"
    INTERFACE_LINK_LIBRARIES "pthread;dl;m")
  set_target_properties(objrt::objrt objrt::static PROPERTIES
    INTERFACE_INCLUDE_DIRECTORIES "${prefix}/include/objrt")

  add_library(objrt::objc INTERFACE IMPORTED)
  add_library(objrt::foundation INTERFACE IMPORTED)
  set_target_properties(objrt::objc PROPERTIES OBJRT_PREFIX "${prefix}")
  _objrt_complete_languages()
  _objrt_describe_objc_targets()
  # The project may enable Objective-C after this.
  if(NOT CMAKE_OBJC_COMPILER_LOADED OR NOT CMAKE_OBJCXX_COMPILER_LOADED)
    cmake_language(DEFER CALL _objrt_describe_objc_targets)
  endif()
endfunction()

function(_objrt_check_components)
  foreach(component IN LISTS objrt_FIND_COMPONENTS)
    set(refusal "There is no such component. There are objrt, static, objc and foundation.")
    if(TARGET objrt::${component})
      get_target_property(refusal objrt::${component} OBJRT_REFUSAL)
    endif()
    if(NOT refusal)
      set(objrt_${component}_FOUND TRUE PARENT_SCOPE)
      continue()
    endif()
    set(objrt_${component}_FOUND FALSE PARENT_SCOPE)
    if(objrt_FIND_REQUIRED_${component})
      set(objrt_FOUND FALSE PARENT_SCOPE)
      set(objrt_NOT_FOUND_MESSAGE "objrt::${component}: ${refusal}" PARENT_SCOPE)
    endif()
  endforeach()
endfunction()

if(NOT TARGET objrt::objrt)
  _objrt_add_targets()
endif()
_objrt_check_components()
