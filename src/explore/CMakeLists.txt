mandelscope_library(explore ms::io ms::render)
