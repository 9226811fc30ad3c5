# What find_package(horo) reads. It gives horo::horo, horo::program and horo_add_plugin.
include(CMakeFindDependencyMacro)
find_dependency(fmt)
include(${CMAKE_CURRENT_LIST_DIR}/horo-targets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/horo_add_plugin.cmake)
