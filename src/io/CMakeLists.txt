mandelscope_library(io ms::base ms::fractal ms::colour
                    PRIVATE tomlplusplus::tomlplusplus PNG::PNG JPEG::JPEG TIFF::TIFF ZLIB::ZLIB
                            PkgConfig::LCMS OpenEXR::OpenEXR OpenEXR::OpenEXRCore
                            nlohmann_json::nlohmann_json)
mandelscope_embed(ms_io gallery ${CMAKE_CURRENT_SOURCE_DIR}/gallery.toml)
if(NOT MSVC)
  # For the vectorised row filter.
  set_source_files_properties(png_file.cpp PROPERTIES COMPILE_OPTIONS -O3)
endif()
