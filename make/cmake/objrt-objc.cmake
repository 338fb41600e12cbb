# objrt::objc and objrt::foundation. The compiler's flags are those that objrt-cc prints, and the
# linker is the one that it runs, so the result is the same.

# Writes a shell script that has one command.
function(_objrt_write_script path command)
  file(WRITE "${path}" "#!/bin/sh\n${command}\n")
  file(CHMOD "${path}" PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
endfunction()

function(_objrt_quote result text)
  string(REPLACE "'" "'\\''" text "${text}")
  set(${result} "'${text}'" PARENT_SCOPE)
endfunction()

# A project that does not use the target must still configure. CMake has no way to fail only where
# a target is used, but it does stop at a dependency that is missing, and prints its name.
function(_objrt_refuse target reason)
  string(REGEX REPLACE "[;\n]+" " " reason "${reason}")
  set_target_properties(${target} PROPERTIES
    OBJRT_REFUSAL "${reason}"
    INTERFACE_LINK_LIBRARIES "${target} cannot be used. ${reason}")
endfunction()

# Sets `clang` to the compiler of Objective-C, or `refusal` to why there is none.
function(_objrt_find_clang)
  set(languages)
  foreach(language OBJCXX OBJC)
    if(CMAKE_${language}_COMPILER_LOADED)
      list(APPEND languages ${language})
    endif()
  endforeach()
  # Without those languages, CMake compiles .m files as C, and .mm files as C++.
  if(NOT languages AND CMAKE_C_COMPILER_LOADED)
    set(languages C)
  elseif(NOT languages AND CMAKE_CXX_COMPILER_LOADED)
    set(languages CXX)
  elseif(NOT languages)
    set(refusal "The project must enable the language OBJC." PARENT_SCOPE)
  endif()
  foreach(language IN LISTS languages)
    set(clang "${CMAKE_${language}_COMPILER}" PARENT_SCOPE)
    if(NOT CMAKE_${language}_COMPILER_ID STREQUAL "Clang")
      set(refusal "It needs clang, but the ${language} compiler is ${CMAKE_${language}_COMPILER}. \
Configure a new build folder with -DCMAKE_${language}_COMPILER=clang." PARENT_SCOPE)
    endif()
  endforeach()
endfunction()

# objrt-cc and its linker learn Base's folders from the first gnustep-config on the path. This one
# keeps them to the Base that was chosen here, whatever the path is when the project is built.
function(_objrt_write_base_config path prefix)
  if(NOT OBJRT_GNUSTEP_CONFIG AND EXISTS "${prefix}/gnustep/lib/libgnustep-base.so")
    # Its own gnustep-config would fail in a prefix that was moved.
    _objrt_quote(folder "${prefix}/gnustep")
    _objrt_quote(answer "-I${folder}/include -L${folder}/lib")
    _objrt_write_script("${path}" "printf '%s\\n' ${answer}")
    return()
  endif()
  find_program(OBJRT_GNUSTEP_CONFIG gnustep-config DOC "Describes the Base of objrt::foundation")
  mark_as_advanced(OBJRT_GNUSTEP_CONFIG)
  if(OBJRT_GNUSTEP_CONFIG)
    _objrt_quote(program "${OBJRT_GNUSTEP_CONFIG}")
    _objrt_write_script("${path}" "exec ${program} \"$@\"")
  else()
    file(REMOVE "${path}")
  endif()
endfunction()

# CMake may link a target with any of its languages' compilers, and GCC has no --ld-path. But both
# compilers look in the folder of -B for ld, or for the ld.NAME that -fuse-ld asks for.
function(_objrt_write_linkers folder prefix clang base_folder)
  _objrt_quote(linker "${prefix}/lib/objrt/objrt-ld")
  _objrt_quote(base_folder "${base_folder}")
  set(command "PATH=${base_folder}:$PATH exec ${linker} \"$@\"")
  _objrt_write_script("${folder}/ld" "${command}")

  file(REAL_PATH "${clang}" clang)
  get_filename_component(beside_clang "${clang}" DIRECTORY)
  string(REPLACE ":" ";" places "${beside_clang}:$ENV{PATH}")
  list(TRANSFORM places APPEND "/ld.*")
  set(written ld.so)
  foreach(pattern IN LISTS places)
    file(GLOB programs LIST_DIRECTORIES false "${pattern}")
    foreach(program IN LISTS programs)
      get_filename_component(name "${program}" NAME)
      if(NOT name IN_LIST written)
        list(APPEND written "${name}")
        _objrt_quote(program "${program}")
        _objrt_write_script("${folder}/${name}" "OBJRT_LD=${program} ${command}")
      endif()
    endforeach()
  endforeach()
endfunction()

# Gives the target the flags and the headers of `objrt-cc ARGN`, or sets `refusal`.
function(_objrt_copy_flags target prefix clang base_folder)
  execute_process(
    COMMAND "${CMAKE_COMMAND}" -E env "OBJRT_CLANG=${clang}" "PATH=${base_folder}:$ENV{PATH}"
      "${prefix}/bin/objrt-cc" --print-command -c ${ARGN}
    RESULT_VARIABLE status OUTPUT_VARIABLE line ERROR_VARIABLE complaint
    OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_STRIP_TRAILING_WHITESPACE)
  if(NOT status EQUAL 0)
    set(refusal "${prefix}/bin/objrt-cc, which must run on this machine, failed: ${complaint}"
      PARENT_SCOPE)
    return()
  endif()

  separate_arguments(words UNIX_COMMAND "${line}")
  list(POP_FRONT words)
  list(FILTER words EXCLUDE REGEX "^(-c$|--ld-path=|--(start|end)-no-unused-arguments)")
  set(flags)
  set(folders)
  while(words)
    list(POP_FRONT words word)
    if(word STREQUAL "-isystem")
      list(POP_FRONT words folder)
      list(APPEND folders "${folder}")
    elseif(word MATCHES "^-(Xclang|include)$")
      # CMake drops a word that comes twice, unless it is part of a group.
      list(POP_FRONT words value)
      list(APPEND flags "SHELL:${word} ${value}")
    else()
      list(APPEND flags "${word}")
    endif()
  endwhile()

  set(options)
  set(includes "${prefix}/include/objrt")
  foreach(language C CXX OBJC OBJCXX)
    if(CMAKE_${language}_COMPILER_ID STREQUAL "Clang")
      set(own_flags ${flags})
      # Before clang 22, LLVM crashes as it links the bitcode of ARC code for ELF.
      if(CMAKE_${language}_COMPILER_VERSION VERSION_LESS 22 AND NOT
          ((language STREQUAL "C" AND CMAKE_OBJC_COMPILER_LOADED) OR
           (language STREQUAL "CXX" AND CMAKE_OBJCXX_COMPILER_LOADED)))
        list(APPEND own_flags -fno-lto)
      endif()
      foreach(folder IN LISTS folders)
        list(APPEND includes "$<$<COMPILE_LANGUAGE:${language}>:${folder}>")
      endforeach()
    else()
      set(own_flags -fPIC -fsigned-char
        "-include${CMAKE_CURRENT_FUNCTION_LIST_DIR}/objrt-needs-clang.h")
    endif()
    foreach(flag IN LISTS own_flags)
      list(APPEND options "$<$<COMPILE_LANGUAGE:${language}>:${flag}>")
    endforeach()
  endforeach()
  set_target_properties(${target} PROPERTIES
    OBJRT_REFUSAL ""
    INTERFACE_COMPILE_OPTIONS "${options}"
    INTERFACE_INCLUDE_DIRECTORIES "${includes}")
endfunction()

# CMake gives its Objective-C languages none of Linux's link flags. A target that they link would
# have no run path and no soname. The cache serves every folder, and a language enabled later.
function(_objrt_complete_languages)
  foreach(language OBJC OBJCXX)
    foreach(kind SHARED_LIBRARY EXECUTABLE)
      set(CMAKE_${kind}_RUNTIME_${language}_FLAG "-Wl,-rpath," CACHE INTERNAL "")
      set(CMAKE_${kind}_RUNTIME_${language}_FLAG_SEP ":" CACHE INTERNAL "")
      set(CMAKE_${kind}_RPATH_LINK_${language}_FLAG "-Wl,-rpath-link," CACHE INTERNAL "")
    endforeach()
    set(CMAKE_SHARED_LIBRARY_SONAME_${language}_FLAG "-Wl,-soname," CACHE INTERNAL "")
    set(CMAKE_EXE_EXPORTS_${language}_FLAG "-Wl,--export-dynamic" CACHE INTERNAL "")
  endforeach()
endfunction()

function(_objrt_describe_objc_targets)
  get_target_property(prefix objrt::objc OBJRT_PREFIX)
  set(tools "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/objrt")
  set(refusal "")
  _objrt_find_clang()
  if(NOT refusal)
    _objrt_copy_flags(objrt::objc "${prefix}" "${clang}" "${tools}/base")
  endif()
  if(refusal)
    _objrt_refuse(objrt::objc "${refusal}")
    _objrt_refuse(objrt::foundation "${refusal}")
    return()
  endif()

  # These are not link options, which a static library hands on only under policy CMP0099.
  # --objc-once links the categories of static libraries, which no symbol asks for.
  _objrt_write_linkers("${tools}/linkers" "${prefix}" "${clang}" "${tools}/base")
  set_target_properties(objrt::objc PROPERTIES
    INTERFACE_LINK_LIBRARIES "-B\"${tools}/linkers\";-Wl,--objc-once;m")

  _objrt_write_base_config("${tools}/base/gnustep-config" "${prefix}")
  if(EXISTS "${tools}/base/gnustep-config")
    _objrt_copy_flags(objrt::foundation "${prefix}" "${clang}" "${tools}/base" --foundation)
  else()
    set(refusal "It needs GNUstep Base. Install objrt after `make gnustep`, \
or install the Debian package libgnustep-base-dev.")
  endif()
  if(refusal)
    _objrt_refuse(objrt::foundation "${refusal}")
  else()
    set_target_properties(objrt::foundation PROPERTIES
      INTERFACE_LINK_LIBRARIES "objrt::objc;-Wl,-framework,Foundation")
  endif()
endfunction()
