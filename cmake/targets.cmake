# How the project's own libraries, tests and embedded files are declared.

add_library(mandelscope_options INTERFACE)
target_include_directories(mandelscope_options INTERFACE ${PROJECT_SOURCE_DIR}/src
                                                         ${PROJECT_SOURCE_DIR})
target_compile_definitions(mandelscope_options INTERFACE MANDELSCOPE_VERSION="${PROJECT_VERSION}")
if(MSVC)
  target_compile_options(mandelscope_options INTERFACE /W3 /utf-8)
  target_compile_definitions(mandelscope_options INTERFACE NOMINMAX)
else()
  # Designated initialisers leave fields at their defaults on purpose.
  target_compile_options(mandelscope_options INTERFACE -Wall -Wextra -Wpedantic -Wshadow
                                                       -Wno-missing-field-initializers)
  # In a batch, GCC takes every .cpp file for a header, whose private types could be seen twice.
  target_compile_options(mandelscope_options INTERFACE
                         $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
  # Only the engines gain from -O3, and they ask for it.
  string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
endif()
if(MANDELSCOPE_SANITIZE)
  add_compile_options(-fsanitize=${MANDELSCOPE_SANITIZE} -g1 -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${MANDELSCOPE_SANITIZE})
endif()

# mandelscope_library(NAME [PUBLIC libraries...] [PRIVATE libraries...])
# Makes ms::NAME from every .cpp file in and below the current folder.
function(mandelscope_library name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_library(ms_${name} STATIC ${sources})
  add_library(ms::${name} ALIAS ms_${name})
  target_link_libraries(ms_${name} PUBLIC mandelscope_options ${ARGN})
endfunction()

# mandelscope_test(NAME libraries...)
# Makes the GoogleTest program NAME_test from every .cpp file in the current folder.
function(mandelscope_test name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${name}_test ${sources})
  target_link_libraries(${name}_test PRIVATE mandelscope_options GTest::gmock GTest::gtest_main
                                             ${ARGN})
  add_test(NAME ${name} COMMAND ${name}_test)
  set_tests_properties(${name} PROPERTIES TIMEOUT 900 ENVIRONMENT
    "XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/test-cache;RUSTICL_ENABLE=llvmpipe")
endfunction()

# mandelscope_embed(TARGET NAME files...)
# Defines `std::string_view mscope::embedded::NAME()`, the files joined, in "embedded/NAME.h".
function(mandelscope_embed target name)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/generated)
  file(CONFIGURE OUTPUT ${folder}/embedded/${name}.h CONTENT
    "#pragma once\n#include <string_view>\nnamespace mscope::embedded { std::string_view ${name}(); }\n")
  add_custom_command(OUTPUT ${folder}/${name}.cpp
    COMMAND ${CMAKE_COMMAND} -DNAME=${name} "-DFILES=${ARGN}" -DOUTPUT=${folder}/${name}.cpp
            -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
    DEPENDS ${ARGN} ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
    COMMENT "Embedding ${name}" VERBATIM)
  target_sources(${target} PRIVATE ${folder}/${name}.cpp)
  set_source_files_properties(${folder}/${name}.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  target_include_directories(${target} SYSTEM PRIVATE ${folder})
endfunction()

# Stops with what to type when a dependency is missing.
function(mandelscope_require found what package)
  if(NOT ${found})
    message(FATAL_ERROR "${what} was not found. On Debian or Ubuntu, run ./run, or: "
                        "sudo apt-get install ${package}. For other systems see docs/building.md.")
  endif()
endfunction()

# mandelscope_pytest(NAME)
# Runs the current folder's end-to-end tests against the built program.
function(mandelscope_pytest name)
  add_test(NAME ${name} COMMAND ${PYTEST} -q -rs -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES TIMEOUT 1200 ENVIRONMENT
    "MANDELSCOPE=${PROJECT_BINARY_DIR}/mandelscope;MANDELSCOPE_BUILD=${PROJECT_BINARY_DIR}")
endfunction()
