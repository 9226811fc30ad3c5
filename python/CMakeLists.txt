# The module horo._core, and what a wheel holds beside an installed Horo. scikit-build-core sets HORO_PYTHON.
find_package(Python 3.10 COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
if(NOT Python_FOUND)
  message(FATAL_ERROR "Horo needs the headers of Python 3.10 or later. On Debian or Ubuntu:\n"
    "  sudo apt-get install python3-dev")
endif()
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_DIR OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS bindings/*.cpp)
nanobind_add_module(horo_python STABLE_ABI NB_SUPPRESS_WARNINGS ${sources})
horo_set_flags(horo_python)
target_link_libraries(horo_python PRIVATE horo::horo)
target_compile_definitions(horo_python PRIVATE HORO_NO_RELEASED_NAMES)
set_target_properties(horo_python PROPERTIES OUTPUT_NAME _core INSTALL_RPATH $ORIGIN/lib INSTALL_RPATH_USE_LINK_PATH ON)
add_dependencies(horo_python horo_program)
if(HORO_CUDA)
  add_dependencies(horo_python horo_cuda)
endif()
install(TARGETS horo_python LIBRARY DESTINATION .)

# Plugins must use the fmt that the library was built with, which the user's system may not have.
find_path(HORO_fmt_INCLUDE_DIR fmt/format.h REQUIRED)
install(DIRECTORY ${HORO_fmt_INCLUDE_DIR}/fmt DESTINATION include)

# glibc's loader takes the library from the best of these folders that the CPU can run.
include(ExternalProject)
foreach(arch IN LISTS HORO_MORE_ARCHS)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${arch})
  ExternalProject_Add(horo_${arch} SOURCE_DIR ${PROJECT_SOURCE_DIR} BINARY_DIR ${folder} BUILD_ALWAYS ON
    CMAKE_ARGS -DHORO_ARCH=${arch} -DHORO_BUILD_TESTS=OFF -DHORO_MPI=OFF -DHORO_STATIC_LIBARCHIVE=${HORO_STATIC_LIBARCHIVE}
      -DCMAKE_BUILD_TYPE=${CMAKE_BUILD_TYPE} -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}
      -DCMAKE_UNITY_BUILD=${CMAKE_UNITY_BUILD} -DCMAKE_UNITY_BUILD_BATCH_SIZE=${CMAKE_UNITY_BUILD_BATCH_SIZE}
    BUILD_COMMAND ${CMAKE_COMMAND} --build . --target horo
    INSTALL_COMMAND ${CMAKE_STRIP} -o libhoro.so.${PROJECT_VERSION} lib/libhoro.so.${PROJECT_VERSION}
    DEPENDS horo USES_TERMINAL_BUILD ON)
  add_dependencies(horo_python horo_${arch})
  install(PROGRAMS ${folder}/libhoro.so.${PROJECT_VERSION} DESTINATION lib/glibc-hwcaps/${arch})
endforeach()
