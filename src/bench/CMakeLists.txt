mandelscope_library(bench ms::render ms::probe ms::io PRIVATE opencl nlohmann_json::nlohmann_json)
