mandelscope_library(probe ms::present PRIVATE opencl nlohmann_json::nlohmann_json)
