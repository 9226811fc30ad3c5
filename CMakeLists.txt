cmake_minimum_required(VERSION 3.22)
project(horo VERSION 0.1.0 DESCRIPTION "Deep learning in which geometry is a setting" LANGUAGES C CXX)

option(HORO_PYTHON "Build the Python module, and install as a wheel does; pip sets this" OFF)
option(HORO_BUILD_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(HORO_INSTALL "Add the rules that install and package Horo" ${PROJECT_IS_TOP_LEVEL})
option(HORO_MPI "Train over MPI, if that is installed" ON)
option(HORO_CUDA "Build the CUDA back end, which needs the CUDA toolkit" OFF)
option(HORO_WARNINGS_AS_ERRORS "Fail on any compiler warning" OFF)
set(HORO_ARCH native CACHE STRING "The -march to build for, such as x86-64-v3; empty for the compiler's default")
set(HORO_MORE_ARCHS "" CACHE STRING "For a wheel: more builds of the library, such as x86-64-v3;x86-64-v4")
option(HORO_STATIC_LIBARCHIVE "For a wheel: link only the used parts of libarchive" OFF)

include(cmake/compiler.cmake)
include(cmake/dependencies.cmake)
include(cmake/parts.cmake)
include(cmake/horo_add_plugin.cmake)

# One shared library, made of five parts. Each part can include only itself and the parts that it names.
add_library(horo SHARED)
add_library(horo::horo ALIAS horo)
# The generator expression keeps a configuration's name out of the path, since the library finds share/ from there.
set_target_properties(horo PROPERTIES LIBRARY_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/lib> SOVERSION ${PROJECT_VERSION})
# Calls within the library go straight to their functions, which matters in the smallest steps.
target_link_options(horo PRIVATE LINKER:-Bsymbolic-functions)

add_subdirectory(compat)
add_subdirectory(framework)
add_subdirectory(layers)
add_subdirectory(optim)
add_subdirectory(models)
add_subdirectory(experiments)
include(cmake/kernels.cmake)

if(HORO_PYTHON)
  add_subdirectory(python)
endif()

if(HORO_INSTALL)
  include(cmake/install.cmake)
endif()

if(HORO_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
