find_package(GTest CONFIG QUIET)
mandelscope_require(GTest_FOUND GoogleTest "libgtest-dev libgmock-dev")
# The system's own comes first: it is the one that sees the system's numpy and Pillow.
find_program(PYTEST NAMES pytest-3 pytest)
mandelscope_require(PYTEST pytest "python3-pytest python3-numpy python3-pil")

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
