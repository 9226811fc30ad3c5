file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
horo_add_part(models USES layers optim SOURCES ${sources})
