mandelscope_library(numbers ms::base PkgConfig::MPFR PRIVATE PkgConfig::HIGHWAY)

# Highway includes this file again for each instruction set, so it cannot share a batch.
set_source_files_properties(fourier_multiplier.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
