# Finds Chipmunk2D, which ships neither a CMake package nor a pkg-config file.
#
# Defines Chipmunk::Chipmunk, unless the including project has already. Set Chipmunk_ROOT for a prefix that
# CMake does not search.

if(TARGET Chipmunk::Chipmunk)
    set(Chipmunk_FOUND TRUE)
    return()
endif()

find_path(Chipmunk_INCLUDE_DIR chipmunk/chipmunk.h)
find_library(Chipmunk_LIBRARY chipmunk)
mark_as_advanced(Chipmunk_INCLUDE_DIR Chipmunk_LIBRARY)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(Chipmunk
    REQUIRED_VARS Chipmunk_LIBRARY Chipmunk_INCLUDE_DIR
    REASON_FAILURE_MESSAGE "Install Chipmunk2D 7 (Debian: libchipmunk-dev), or set Chipmunk_ROOT.")

if(Chipmunk_FOUND)
    add_library(Chipmunk::Chipmunk UNKNOWN IMPORTED)
    set_target_properties(Chipmunk::Chipmunk PROPERTIES
        IMPORTED_LOCATION ${Chipmunk_LIBRARY}
        INTERFACE_INCLUDE_DIRECTORIES ${Chipmunk_INCLUDE_DIR})
endif()
