file(GLOB_RECURSE sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "^(cli/main|distributed/mpi/.*|examples/.*)\\.cpp$")
horo_add_part(experiments USES models SOURCES ${sources})
target_link_libraries(horo_experiments PRIVATE
  CLI11::CLI11 nlohmann_json::nlohmann_json yaml-cpp::yaml-cpp PNG::PNG ${CMAKE_DL_LIBS})
target_compile_definitions(horo_experiments PRIVATE
  HORO_SHARE_FROM_LIBRARY="../share/horo" HORO_MPI_LIBRARY="libhoro_mpi-${PROJECT_VERSION}.so")
foreach(header horo.hpp more_layers.hpp)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${header} ${PROJECT_BINARY_DIR}/include/experiments/horo/${header} SYMBOLIC)
endforeach()
configure_file(version.hpp.in ${PROJECT_BINARY_DIR}/include/experiments/horo/version.hpp)

# The library finds the shipped experiments and their data beside itself.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/horo)
foreach(folder assets configs data)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${folder} ${PROJECT_BINARY_DIR}/share/horo/${folder} SYMBOLIC)
endforeach()

add_executable(horo_program cli/main.cpp)
add_executable(horo::program ALIAS horo_program)
horo_set_flags(horo_program)
target_link_libraries(horo_program PRIVATE horo::horo)
set_target_properties(horo_program PROPERTIES OUTPUT_NAME horo RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# Loaded only under a launcher, so that no other run needs MPI or waits for it.
if(HORO_MPI)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI COMPONENTS CXX)
endif()
if(HORO_MPI AND MPI_FOUND)
  add_library(horo_mpi MODULE distributed/mpi/transport.cpp)
  horo_set_flags(horo_mpi)
  target_link_libraries(horo_mpi PRIVATE horo::horo MPI::MPI_CXX)
  set_target_properties(horo_mpi PROPERTIES
    OUTPUT_NAME horo_mpi-${PROJECT_VERSION} LIBRARY_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/lib>)
endif()
