mandelscope_test(io ms::io OpenEXR::OpenEXR PNG::PNG ZLIB::ZLIB glm::glm nlohmann_json::nlohmann_json)
target_compile_definitions(io_test PRIVATE RELEASES_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/releases")

# Coverage-guided fuzzing, with Clang; fuzz_target.cpp has the commands.
if(MANDELSCOPE_SANITIZE MATCHES fuzzer-no-link)
  add_executable(io_fuzzer fuzz_target.cpp)
  target_link_libraries(io_fuzzer PRIVATE ms::io)
  target_link_options(io_fuzzer PRIVATE -fsanitize=fuzzer)
endif()
