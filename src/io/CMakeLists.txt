mandelscope_library(io ms::base ms::fractal ms::colour nlohmann_json::nlohmann_json
                    PRIVATE toml PNG::PNG JPEG::JPEG TIFF::TIFF ZLIB::ZLIB
                            PkgConfig::LCMS OpenEXR::OpenEXR OpenEXR::OpenEXRCore)
mandelscope_embed(ms_io gallery ${CMAKE_CURRENT_SOURCE_DIR}/places/gallery.toml)
mandelscope_embed(ms_io formula_library ${CMAKE_CURRENT_SOURCE_DIR}/places/formula_library.toml)
# The table's short names must not reach the other files of a batch, and toml++ is slow to compile.
set_source_files_properties(options/table.cpp toml.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(NOT MSVC)
  # For the vectorised row filter, and the unrolled loops of the compressor.
  set_source_files_properties(pictures/png_file.cpp pictures/quick_deflate.cpp PROPERTIES COMPILE_OPTIONS -O3)
endif()
