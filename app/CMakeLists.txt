file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(mandelscope ${sources})
target_link_libraries(mandelscope PRIVATE ms::bench ms::explore ms::export CLI11::CLI11)

# The program prints its own manual page, which is not possible when it is built for another system.
if(NOT WIN32 AND NOT CMAKE_CROSSCOMPILING)
  add_custom_command(OUTPUT ${PROJECT_BINARY_DIR}/mandelscope.1 DEPENDS mandelscope
                     COMMAND mandelscope man > ${PROJECT_BINARY_DIR}/mandelscope.1)
  add_custom_target(manual_page ALL DEPENDS ${PROJECT_BINARY_DIR}/mandelscope.1)
endif()

include(ui/ui.cmake)
