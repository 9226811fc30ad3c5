find_package(Eigen3 REQUIRED NO_MODULE)
find_package(TBB REQUIRED)
find_package(fmt REQUIRED)
find_package(yaml-cpp REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(CLI11 REQUIRED)
find_package(ZLIB REQUIRED)
find_package(PNG REQUIRED)

# yaml-cpp 0.7 names its target without a namespace.
if(NOT TARGET yaml-cpp::yaml-cpp)
  add_library(yaml-cpp::yaml-cpp INTERFACE IMPORTED)
  target_link_libraries(yaml-cpp::yaml-cpp INTERFACE yaml-cpp)
endif()

# These bring no CMake package on Debian 12.
function(horo_find_plain_library name header)
  find_path(HORO_${name}_INCLUDE_DIR ${header} PATH_SUFFIXES utf8cpp REQUIRED)
  add_library(horo_deps::${name} INTERFACE IMPORTED)
  target_include_directories(horo_deps::${name} INTERFACE ${HORO_${name}_INCLUDE_DIR})
  if(NOT "HEADER_ONLY" IN_LIST ARGN)
    find_library(HORO_${name}_LIBRARY ${name} REQUIRED)
    target_link_libraries(horo_deps::${name} INTERFACE ${HORO_${name}_LIBRARY})
  endif()
endfunction()

horo_find_plain_library(csv csv.h)
horo_find_plain_library(xxhash xxhash.h)
horo_find_plain_library(utf8 utf8.h HEADER_ONLY)
