set(include_dir ${PROJECT_BINARY_DIR}/include/compat)
file(MAKE_DIRECTORY ${include_dir}/horo)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${include_dir}/horo/compat SYMBOLIC)
add_library(horo_compat INTERFACE)
target_include_directories(horo_compat INTERFACE ${include_dir})

# Forwarding headers. Programs that link to Horo see them, and Horo's own parts do not.
set(forwarding_dir ${PROJECT_BINARY_DIR}/include/forwarding)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS headers.txt)
file(STRINGS headers.txt lines REGEX "^[a-z]")
foreach(line IN LISTS lines)
  separate_arguments(headers UNIX_COMMAND "${line}")
  list(POP_FRONT headers old_path)
  list(TRANSFORM headers REPLACE ".+" "#include <horo/\\0>\n")
  list(JOIN headers "" includes)
  file(CONFIGURE OUTPUT ${forwarding_dir}/horo/${old_path} CONTENT "#pragma once\n\n// This header has moved.\n${includes}")
endforeach()

target_include_directories(horo PUBLIC $<BUILD_INTERFACE:${include_dir}> $<BUILD_INTERFACE:${forwarding_dir}>)
