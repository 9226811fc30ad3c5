# What nvcc needs for Horo's headers.
function(horo_set_cuda_flags target)
  # CMake before 3.25.2 does not know nvcc's flag for C++20.
  set(standard $<$<VERSION_LESS:${CMAKE_VERSION},3.25.2>:-std=c++20>)
  # Kernels use std::array, and nvcc does not know GCC's pragmas (1675). It only warns of a call to a function
  # without HORO_HOST_DEVICE (20011, 20014), and then makes a kernel that does nothing.
  target_compile_options(${target} PRIVATE
    $<$<COMPILE_LANGUAGE:CUDA>:${standard} --expt-relaxed-constexpr --diag-suppress=1675 --diag-error=20011,20014>)
  # fmt turns this off for nvcc, and then does not compile as C++20.
  target_compile_definitions(${target} PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:FMT_USE_CONSTEXPR=1>)
  if(CMAKE_VERSION VERSION_GREATER_EQUAL 3.25.2)
    target_compile_features(${target} PRIVATE cuda_std_20)
  endif()
endfunction()

# horo_add_plugin(NAME [CUDA] file...): builds libNAME.so, for `plugins:` in an experiment or for --plugin.
# With CUDA, nvcc compiles the files, which gives their row ops GPU kernels. The project must enable CUDA.
function(horo_add_plugin name)
  cmake_parse_arguments(PLUGIN CUDA "" "" ${ARGN})
  add_library(${name} MODULE ${PLUGIN_UNPARSED_ARGUMENTS})
  target_link_libraries(${name} PRIVATE horo::horo)
  # Without a build type a plugin would not be optimised. The other flags let row formulas vectorise.
  target_compile_options(${name} PRIVATE $<$<CONFIG:>:-O2> $<$<COMPILE_LANGUAGE:CXX>:-fno-math-errno -fopenmp-simd>)
  # A function that is declared but not defined is then found when the plugin is built, not when it is loaded.
  target_link_options(${name} PRIVATE LINKER:--no-undefined)
  if(PLUGIN_CUDA)
    set_source_files_properties(${PLUGIN_UNPARSED_ARGUMENTS} PROPERTIES LANGUAGE CUDA)
  endif()
  if(CMAKE_CUDA_COMPILER_LOADED)
    horo_set_cuda_flags(${name})
  endif()
endfunction()
