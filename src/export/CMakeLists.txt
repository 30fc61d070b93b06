mandelscope_library(export ms::io ms::render PRIVATE PkgConfig::HIGHWAY)
if(NOT MSVC)
  # The loops that make a video's frames must vectorise, and round alike on every node of a cluster.
  set_source_files_properties(film/mixer/texel_loops.cpp PROPERTIES COMPILE_OPTIONS
    "-O3;-fno-math-errno;-fno-trapping-math;-ffp-contract=off")
endif()
