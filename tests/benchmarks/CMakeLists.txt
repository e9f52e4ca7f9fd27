tightrope_sources(sources .)
if(NOT TARGET tightrope-ui)
    list(FILTER sources EXCLUDE REGEX "benchmarks/(\\./)?ui/")
endif()
add_executable(tightrope-bench ${sources})
target_include_directories(tightrope-bench PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(tightrope-bench PRIVATE Tightrope::engine Qt6::Core test-locations
                      nlohmann_json::nlohmann_json $<TARGET_NAME_IF_EXISTS:tightrope-ui>)
add_dependencies(tightrope-bench tightrope)
