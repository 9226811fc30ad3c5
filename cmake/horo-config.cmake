# What find_package(horo) reads. It gives horo::horo, horo::program and horo_add_plugin.
include(CMakeFindDependencyMacro)
cmake_path(SET horo_include_dir NORMALIZE ${CMAKE_CURRENT_LIST_DIR}/../../../include)
if(NOT EXISTS ${horo_include_dir}/../__init__.py)
  find_dependency(fmt)
elseif(NOT TARGET fmt::fmt)
  # A wheel holds the headers of the fmt that it was built with.
  add_library(fmt::fmt INTERFACE IMPORTED)
  set_target_properties(fmt::fmt PROPERTIES
    INTERFACE_INCLUDE_DIRECTORIES ${horo_include_dir} INTERFACE_COMPILE_DEFINITIONS FMT_HEADER_ONLY)
endif()
include(${CMAKE_CURRENT_LIST_DIR}/horo-targets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/horo_add_plugin.cmake)
