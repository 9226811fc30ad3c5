# horo_add_plugin(NAME file...): builds libNAME.so, for `plugins:` in an experiment or for --plugin.
function(horo_add_plugin name)
  add_library(${name} MODULE ${ARGN})
  target_link_libraries(${name} PRIVATE horo::horo)
  # Without a build type a plugin would not be optimised. The other flags let row formulas vectorise.
  target_compile_options(${name} PRIVATE $<$<CONFIG:>:-O2> -fno-math-errno -fopenmp-simd)
  # A function that is declared but not defined is then found when the plugin is built, not when it is loaded.
  target_link_options(${name} PRIVATE LINKER:--no-undefined)
endfunction()
