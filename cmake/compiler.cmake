# Older compilers fail deep inside the SIMD headers, with messages that do not name the cause.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 12
   OR CMAKE_CXX_COMPILER_ID STREQUAL Clang AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR
    "Horo received the compiler ${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}, expected GCC 12 or Clang 16, "
    "or a later one. On Ubuntu 22.04, ./dev installs g++-12 and uses it. By hand: sudo apt-get install g++-12, then "
    "configure a new build folder with -DCMAKE_CXX_COMPILER=g++-12, or put CXX=g++-12 before pip.")
endif()
