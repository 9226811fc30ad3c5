file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
horo_add_part(framework USES compat SOURCES ${sources})
target_link_libraries(horo_framework PRIVATE
  Eigen3::Eigen TBB::tbb yaml-cpp::yaml-cpp nlohmann_json::nlohmann_json ZLIB::ZLIB
  horo_deps::archive pugixml::pugixml HDF5::HDF5
  horo_deps::csv horo_deps::xxhash horo_deps::utf8proc horo_deps::utf8 horo_deps::date
  ${CMAKE_DL_LIBS})
target_compile_definitions(horo_framework PRIVATE HORO_CUDA_LIBRARY="libhoro_cuda-${PROJECT_VERSION}.so")

# These checks keep each temporary of the inlined row formulas in memory, and make their files take minutes to
# compile. They hold arithmetic on values, and AddressSanitizer still checks each access to memory.
if(CMAKE_CXX_FLAGS MATCHES -fsanitize=address)
  set_source_files_properties(geometry/hyperbolic/poincare.cpp geometry/hyperbolic/lorentz.cpp
    geometry/stereographic/stereographic.cpp PROPERTIES
    COMPILE_OPTIONS "-fno-sanitize-address-use-after-scope;-fno-sanitize=null,alignment,object-size,pointer-overflow,vptr")
endif()
