mandelscope_library(engine ms::colour ms::device ms::fractal ms::supervisor opencl PRIVATE PkgConfig::HIGHWAY)

function(embed_kernels name)
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/kernels/ OUTPUT_VARIABLE files)
  mandelscope_embed(ms_engine ${name} ${files})
endfunction()

embed_kernels(shared_source shared/maths.h shared/channels.h shared/pattern.h shared/trace.h
                            shared/numbers.cl shared/structs.h shared/common.cl)
embed_kernels(iteration_source iterate/extended_exponent.cl iterate/quadratic.cl iterate/general.cl
                               iterate/trace.cl iterate/direct.cl iterate/direct_vector.cl
                               iterate/perturb.cl)
embed_kernels(typed_source iterate/typed.cl)
embed_kernels(frame_source colour/shade.h colour/kalles.h colour/fractint.h colour/traced.h
                           colour/pixel.h colour/paint.cl iterate/measure.cl)
embed_kernels(film_source film/mix.h film/video.h film/film.cl)
embed_kernels(orbit_source orbit/structs.h orbit/stages.cl)

# Highway includes this file again for each instruction set, so it cannot share a batch.
set_source_files_properties(typed/batch_loops.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

if(NOT MSVC)
  # These let the compiler vectorise plain loops; they change no result. The last one fuses
  # the products and sums of a formula's operations.
  set_source_files_properties(cpu/iterate.cpp PROPERTIES COMPILE_OPTIONS
    "-O3;-fno-math-errno;-fno-trapping-math;-ffp-contract=fast")
  # Colours must round alike on every node of a cluster, so their products and sums are not fused.
  set_source_files_properties(cpu/paint.cpp PROPERTIES COMPILE_OPTIONS
    "-O3;-fno-math-errno;-fno-trapping-math;-ffp-contract=off")
endif()

add_executable(print-kernel EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/tools/print_kernel.cpp)
target_link_libraries(print-kernel PRIVATE ms::engine)
add_executable(time-orbit-steps EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/tools/time_orbit_steps.cpp)
target_link_libraries(time-orbit-steps PRIVATE ms::engine)
