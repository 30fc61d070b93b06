mandelscope_library(numbers ms::base PkgConfig::MPFR)
