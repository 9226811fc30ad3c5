file(GLOB sources CONFIGURE_DEPENDS *.cpp)
horo_add_part(optim USES framework SOURCES ${sources})
