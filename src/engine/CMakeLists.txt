mandelscope_library(engine ms::colour ms::device ms::fractal ms::supervisor opencl PRIVATE PkgConfig::HIGHWAY)

set(kernels channels.h shade.h common.cl extended_exponent.cl quadratic.cl general.cl
            direct.cl direct_vector.cl perturb.cl)
list(TRANSFORM kernels PREPEND ${PROJECT_SOURCE_DIR}/kernels/)
mandelscope_embed(ms_engine iteration_source ${kernels})
mandelscope_embed(ms_engine frame_source ${PROJECT_SOURCE_DIR}/kernels/paint.cl
                  ${PROJECT_SOURCE_DIR}/kernels/measure.cl)

if(NOT MSVC)
  # These let the compiler vectorise the colouring; they change no result. The last one fuses
  # the products and sums of a formula's operations.
  set_source_files_properties(cpu/paint.cpp cpu/iterate.cpp PROPERTIES COMPILE_OPTIONS
    "-O3;-fno-math-errno;-fno-trapping-math;-ffp-contract=fast")
endif()
