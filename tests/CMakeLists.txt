find_package(GTest CONFIG QUIET)
mandelscope_require(GTest_FOUND GoogleTest "libgtest-dev libgmock-dev")

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
