mandelscope_library(fractal ms::numbers PRIVATE PkgConfig::HIGHWAY)

# Highway includes this file again for each instruction set, so it cannot share a batch.
set_source_files_properties(orbit/fixed_point_doubles.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

if(NOT MSVC)
  # A compressed orbit is replayed, and must round as it did when it was written.
  target_compile_options(ms_fractal PRIVATE -ffp-contract=off)
endif()
