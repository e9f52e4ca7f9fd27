include(${CMAKE_CURRENT_LIST_DIR}/TightropeDependencies.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/TightropeTargets.cmake)
