mandelscope_library(export ms::io $<TARGET_NAME_IF_EXISTS:ms::render>)
