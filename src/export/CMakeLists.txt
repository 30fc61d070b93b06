mandelscope_library(export ms::io ms::render)
if(NOT MSVC)
  # The loops that make a video's frames must vectorise.
  set_source_files_properties(frame_mixer.cpp keyframe.cpp resampler.cpp zoom_colours.cpp
                              PROPERTIES COMPILE_OPTIONS "-O3;-fno-math-errno;-fno-trapping-math")
endif()
