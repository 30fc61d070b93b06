mandelscope_library(render ms::engine ms::present)
