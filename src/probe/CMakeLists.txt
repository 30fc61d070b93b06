mandelscope_library(probe ms::render PRIVATE opencl nlohmann_json::nlohmann_json)
mandelscope_embed(ms_probe gpu_packages ${PROJECT_SOURCE_DIR}/packages/gpu.txt)
