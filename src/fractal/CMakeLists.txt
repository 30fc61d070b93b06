mandelscope_library(fractal ms::numbers)

if(NOT MSVC)
  # A compressed orbit is replayed, and must round as it did when it was written.
  target_compile_options(ms_fractal PRIVATE -ffp-contract=off)
endif()
