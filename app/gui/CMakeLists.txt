add_executable(tightrope-gui main.cpp)
target_link_libraries(tightrope-gui PRIVATE tightrope-ui)
