cmake_minimum_required(VERSION 3.25)
project(mandelscope VERSION 0.2.0 LANGUAGES C CXX
        DESCRIPTION "A fast Mandelbrot explorer with unlimited zoom")

option(MANDELSCOPE_TESTS "Build the tests" ON)
set(MANDELSCOPE_SANITIZE "" CACHE STRING "A value for -fsanitize, such as address or thread")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

include(cmake/targets.cmake)
file(GLOB dependencies CONFIGURE_DEPENDS third_party/*.cmake)
foreach(dependency IN LISTS dependencies)
  include(${dependency})
endforeach()

# The files are small and their headers are not, so batches build and lint several times faster.
if(NOT DEFINED CMAKE_UNITY_BUILD)
  set(CMAKE_UNITY_BUILD ON)
endif()
set(CMAKE_UNITY_BUILD_BATCH_SIZE 21)

# From the bottom up: a library may link only to those before it.
foreach(library base numbers fractal colour device supervisor engine io present render probe export explore bench)
  add_subdirectory(src/${library})
endforeach()
add_subdirectory(app)
add_subdirectory(packaging)

if(MANDELSCOPE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
