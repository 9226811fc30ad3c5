cmake_minimum_required(VERSION 3.22)
project(horo_examples LANGUAGES CXX)

# In a project that has Horo from add_subdirectory or FetchContent, there is nothing to find.
if(NOT TARGET horo::horo)
  find_package(horo REQUIRED)
endif()

horo_add_plugin(gate gate.cpp)
horo_add_plugin(squash squash.cpp)
horo_add_plugin(prototypes prototypes.cpp)
horo_add_plugin(torus torus.cpp)

add_executable(session session.cpp)
target_link_libraries(session PRIVATE horo::horo)

add_executable(train train.cpp)
target_link_libraries(train PRIVATE horo::horo)

add_executable(spelling spelling.cpp)
target_link_libraries(spelling PRIVATE horo::horo)

add_executable(my_horo my_horo.cpp)
target_link_libraries(my_horo PRIVATE horo::horo)
