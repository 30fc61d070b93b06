mandelscope_library(fractal ms::base PkgConfig::MPFR)
