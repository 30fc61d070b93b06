# A real ICD, which the ordinary loader loads. tests/machines/simulation.py sets it up.
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(simulated_driver MODULE ${sources})
target_link_libraries(simulated_driver PRIVATE mandelscope_options nlohmann_json::nlohmann_json
                                               ${CMAKE_DL_LIBS})
target_include_directories(simulated_driver SYSTEM PRIVATE ${OPENCL_HEADERS})
target_compile_definitions(simulated_driver PRIVATE CL_TARGET_OPENCL_VERSION=300)
# Copies of the library stand for different drivers in one process, and must share nothing.
target_compile_options(simulated_driver PRIVATE -O1 -fvisibility=hidden -fvisibility-inlines-hidden)

add_library(simulated_system MODULE system/redirect.cpp system/gl.cpp)
target_link_libraries(simulated_system PRIVATE mandelscope_options ${CMAKE_DL_LIBS})

set_target_properties(simulated_driver simulated_system PROPERTIES
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
