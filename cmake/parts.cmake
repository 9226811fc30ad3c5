# The flags of Horo's own code. None of them reaches a project that links to it.
function(horo_set_flags target)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF CXX_SCAN_FOR_MODULES OFF)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wnon-virtual-dtor
    $<$<CONFIG:>:-O3>  # a project that sets no build type would get a Horo too slow to use
    $<$<BOOL:${HORO_WARNINGS_AS_ERRORS}>:-Werror>
    $<$<BOOL:${HORO_ARCH}>:-march=${HORO_ARCH}>
    # These let loops with roots and choices vectorise. Unlike -ffast-math, they change no result.
    -fno-math-errno -fno-trapping-math -fopenmp-simd
    $<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition>)
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    target_compile_options(${target} PRIVATE -Wno-restrict)  # a false alarm on std::string
    # One in fmt 9, at -O3 without NDEBUG.
    target_compile_options(${target} PRIVATE $<$<CONFIG:>:-Wno-stringop-overflow>)
  elseif(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
    # Clang 19 blames callers of stable_sort for what libstdc++ 12 uses inside it.
    target_compile_options(${target} PRIVATE -Wno-deprecated-declarations)
  endif()
endfunction()

# horo_add_part(NAME [USES part...] SOURCES file...): one of the five parts of the library.
# A link in the build tree gives its headers their <horo/NAME/...> prefix.
function(horo_add_part name)
  cmake_parse_arguments(PART "" "" "USES;SOURCES" ${ARGN})
  set(include_dir ${PROJECT_BINARY_DIR}/include/${name})
  file(MAKE_DIRECTORY ${include_dir}/horo)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${include_dir}/horo/${name} SYMBOLIC)

  add_library(horo_${name} OBJECT ${PART_SOURCES})
  horo_set_flags(horo_${name})
  set_target_properties(horo_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_include_directories(horo_${name} PUBLIC ${include_dir})
  target_compile_definitions(horo_${name} PRIVATE HORO_NO_RELEASED_NAMES)
  list(TRANSFORM PART_USES PREPEND horo_)
  target_link_libraries(horo_${name} PUBLIC fmt::fmt ${PART_USES})

  target_link_libraries(horo PRIVATE horo_${name} PUBLIC fmt::fmt)
  target_include_directories(horo PUBLIC $<BUILD_INTERFACE:${include_dir}>)
  target_compile_features(horo PUBLIC cxx_std_20)
endfunction()
