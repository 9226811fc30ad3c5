# The kernels, which each back end's library compiles with its own launch layer.
file(GLOB_RECURSE horo_kernel_sources CONFIGURE_DEPENDS framework/*.cu layers/*.cu optim/*.cu models/*.cu)
list(FILTER horo_kernel_sources EXCLUDE REGEX "/device/cuda/")

# horo_add_backend(NAME file...): such a library. Its symbols are hidden, since it builds libhoro's inline
# functions for another device.
function(horo_add_backend name)
  add_library(${name} MODULE ${ARGN} ${horo_kernel_sources})
  target_link_libraries(${name} PRIVATE horo::horo Eigen3::Eigen)
  target_compile_definitions(${name} PRIVATE HORO_NO_RELEASED_NAMES)
  target_link_options(${name} PRIVATE LINKER:--no-undefined)
  set_target_properties(${name} PROPERTIES UNITY_BUILD OFF CXX_VISIBILITY_PRESET hidden CUDA_VISIBILITY_PRESET hidden)
endfunction()

if(HORO_CUDA)
  # Machine code for Hopper, and PTX that the driver compiles for any other GPU since Turing.
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    set(CMAKE_CUDA_ARCHITECTURES 75-virtual 90-real)
  endif()
  enable_language(CUDA)
  find_package(CUDAToolkit 12 REQUIRED)
  horo_add_backend(horo_cuda framework/device/cuda/backend.cu)
  horo_set_cuda_flags(horo_cuda)
  target_compile_options(horo_cuda PRIVATE $<$<BOOL:${HORO_WARNINGS_AS_ERRORS}>:-Werror=all-warnings>)
  target_link_libraries(horo_cuda PRIVATE CUDA::cublas)
  set_target_properties(horo_cuda PROPERTIES
    OUTPUT_NAME horo_cuda-${PROJECT_VERSION} LIBRARY_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/lib>)
endif()
