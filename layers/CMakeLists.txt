file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
horo_add_part(layers USES framework SOURCES ${sources})
