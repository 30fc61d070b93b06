mandelscope_test(engine ms::io ms::render PkgConfig::HIGHWAY)

find_program(OCLGRIND oclgrind)
if(OCLGRIND)
  add_test(NAME oclgrind COMMAND ${OCLGRIND} --data-races --check-api $<TARGET_FILE:engine_test>
                                 --gtest_filter=Kernels.*)
  # Oclgrind reports on standard error, and leaves the exit status alone.
  set_tests_properties(oclgrind PROPERTIES
    FAIL_REGULAR_EXPRESSION "Invalid|data race|divergence|Oclgrind - OpenCL runtime error|SKIPPED"
    ENVIRONMENT "XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/test-cache")
else()
  mandelscope_skipped_test(oclgrind "Oclgrind is not installed")
endif()
