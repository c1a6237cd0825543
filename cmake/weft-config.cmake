# Defines weft::static, weft::shared and weft::weft, which is the shared one if BUILD_SHARED_LIBS is on.

include(CMakeFindDependencyMacro)
find_dependency(Threads)

list(PREPEND CMAKE_MODULE_PATH ${CMAKE_CURRENT_LIST_DIR})
find_package(Chipmunk MODULE QUIET)
list(POP_FRONT CMAKE_MODULE_PATH)
if(NOT Chipmunk_FOUND)
    set(weft_FOUND FALSE)
    set(weft_NOT_FOUND_MESSAGE "Weft needs Chipmunk2D 7 (Debian: libchipmunk-dev). Install it, or set Chipmunk_ROOT.")
    return()
endif()

include(${CMAKE_CURRENT_LIST_DIR}/weft-targets.cmake)
if(NOT TARGET weft::weft)
    add_library(weft::weft INTERFACE IMPORTED)
    if(BUILD_SHARED_LIBS)
        target_link_libraries(weft::weft INTERFACE weft::shared)
    else()
        target_link_libraries(weft::weft INTERFACE weft::static)
    endif()
endif()
