file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(mandelscope ${sources})
target_link_libraries(mandelscope PRIVATE ms::bench ms::export CLI11::CLI11)

include(ui/ui.cmake)
