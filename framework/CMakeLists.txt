file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
horo_add_part(framework USES compat SOURCES ${sources})
target_link_libraries(horo_framework PRIVATE
  Eigen3::Eigen TBB::tbb yaml-cpp::yaml-cpp nlohmann_json::nlohmann_json ZLIB::ZLIB
  horo_deps::archive pugixml::pugixml HDF5::HDF5
  horo_deps::csv horo_deps::xxhash horo_deps::utf8proc horo_deps::utf8 horo_deps::date
  ${CMAKE_DL_LIBS})
target_compile_definitions(horo_framework PRIVATE HORO_CUDA_LIBRARY="libhoro_cuda-${PROJECT_VERSION}.so")
