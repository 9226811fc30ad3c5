find_package(Catch2 REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *_test.cpp)
add_executable(horo_tests support/main.cpp support/testing.cpp ${sources})
horo_set_flags(horo_tests)
# The library is what is under test. Optimising the tests themselves would only slow the build.
target_compile_options(horo_tests PRIVATE -O0)
set_source_files_properties(support/main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(horo_tests PRIVATE .)
target_compile_definitions(horo_tests PRIVATE HORO_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(horo_tests PRIVATE horo::horo ZLIB::ZLIB
  $<IF:$<VERSION_LESS:${Catch2_VERSION},3>,Catch2::Catch2,Catch2::Catch2WithMain>)

# One source gives a sound plugin and two faulty ones.
foreach(variant sound outdated empty)
  horo_add_plugin(${variant}_plugin support/plugin.cpp)
  horo_set_flags(${variant}_plugin)
  target_compile_options(${variant}_plugin PRIVATE -O0)
  target_compile_definitions(${variant}_plugin PRIVATE VARIANT_${variant})
  set_target_properties(${variant}_plugin PROPERTIES EXCLUDE_FROM_ALL ON)
  add_dependencies(horo_tests ${variant}_plugin)
endforeach()
if(HORO_CUDA)
  # Copies, since a source has one language in all targets of a folder. The second must not compile.
  set(example ${PROJECT_SOURCE_DIR}/experiments/examples/squash.cpp)
  configure_file(${example} squash.cpp COPYONLY)
  file(READ ${example} text)
  string(REPLACE HORO_HOST_DEVICE "" text "${text}")
  file(CONFIGURE OUTPUT unmarked.cpp CONTENT "${text}")
  horo_add_plugin(cuda_plugin CUDA ${CMAKE_CURRENT_BINARY_DIR}/squash.cpp)
  horo_add_plugin(unmarked_plugin CUDA ${CMAKE_CURRENT_BINARY_DIR}/unmarked.cpp)
  set_target_properties(cuda_plugin unmarked_plugin PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

# The test device runs the kernels on the host. HORO_CUDA_LIBRARY puts it in the place of the CUDA back end.
# It is a plugin too, whose row op thus gets kernels as it would from nvcc.
horo_add_backend(horo_test_device device/backend.cpp device/lanes.cpp ../experiments/examples/squash.cpp)
horo_set_flags(horo_test_device)
set_source_files_properties(${horo_kernel_sources} PROPERTIES LANGUAGE CXX)
target_include_directories(horo_test_device PRIVATE .)
target_compile_definitions(horo_test_device PRIVATE HORO_DEVICE_LAUNCH="device/launch.hpp")
set_target_properties(horo_test_device PROPERTIES EXCLUDE_FROM_ALL ON)

add_test(NAME structure COMMAND ${CMAKE_COMMAND} -P ${CMAKE_CURRENT_SOURCE_DIR}/structure/check.cmake)
# In two halves, by the first word of their names, so that two cores can share them.
add_test(NAME unit_1 COMMAND horo_tests "\"a *\"~[learns]~[device]")
add_test(NAME unit_2 COMMAND horo_tests "~\"a *\"~[learns]~[device]")
add_test(NAME learning COMMAND horo_tests "[learns]")
add_test(NAME device COMMAND horo_tests "[device]")
add_test(NAME device_lanes COMMAND horo_tests "[lanes]")
add_test(NAME suite_on_device COMMAND horo_tests "~[device]~[long]")  # those would add many minutes
set_tests_properties(device_lanes PROPERTIES ENVIRONMENT HORO_TEST_LANES=1)
set_tests_properties(suite_on_device PROPERTIES ENVIRONMENT HORO_TEST_DEVICE=cuda)
set_tests_properties(suite_on_device learning PROPERTIES COST 100)  # the longest start first
if(HORO_INSTALL)
  set(arguments ${PROJECT_BINARY_DIR} -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER} -Dfmt_DIR=${fmt_DIR} -G ${CMAKE_GENERATOR})
  add_test(NAME installed COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/installed.sh ${arguments})
  add_test(NAME release COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/release/check.sh ${arguments})
endif()

file(GLOB sources CONFIGURE_DEPENDS bench/*.cpp)
add_executable(horo_bench ${sources})
horo_set_flags(horo_bench)
target_link_libraries(horo_bench PRIVATE horo::horo)

find_library(HORO_DNNL_LIBRARY dnnl)
if(HORO_DNNL_LIBRARY)
  add_executable(onednn_product EXCLUDE_FROM_ALL bench/onednn/product.cpp)
  horo_set_flags(onednn_product)
  target_link_libraries(onednn_product PRIVATE ${HORO_DNNL_LIBRARY})
endif()

# libFuzzer supplies its main. Without that, the target only shows the source to clang-tidy.
if(HORO_FUZZ)
  add_executable(horo_fuzz fuzz/fuzz.cpp)
  target_link_options(horo_fuzz PRIVATE -fsanitize=fuzzer)
else()
  add_library(horo_fuzz OBJECT fuzz/fuzz.cpp)
endif()
horo_set_flags(horo_fuzz)
target_link_libraries(horo_fuzz PRIVATE horo::horo)

# The test `installed` builds and runs the examples. This target shows them to clang-tidy.
file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/experiments/examples/*.cpp)
add_library(horo_examples OBJECT EXCLUDE_FROM_ALL ${sources})
horo_set_flags(horo_examples)
set_target_properties(horo_examples PROPERTIES UNITY_BUILD OFF)
target_link_libraries(horo_examples PRIVATE horo::horo)

# `cmake --build` makes the program alone; ./dev asks for these by name.
set_target_properties(horo_tests horo_bench horo_fuzz PROPERTIES EXCLUDE_FROM_ALL ON)
