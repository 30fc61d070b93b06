mandelscope_library(colour ms::base ms::fractal)
