mandelscope_library(device ms::base)
