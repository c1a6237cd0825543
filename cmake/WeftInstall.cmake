# What `cmake --install` gives. All of it may be moved to another prefix.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(TARGETS weft_static weft_shared weft_interface EXPORT weft
    INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/weft TYPE INCLUDE)

# The manual keeps its layout, so that its links to other pages and to the examples work.
set(manual_folder ${CMAKE_INSTALL_DATAROOTDIR}/doc/weft)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${manual_folder} RENAME copyright)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${manual_folder})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION ${manual_folder})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/demo/examples DESTINATION ${manual_folder}/demo PATTERN CMakeLists.txt EXCLUDE)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/weft)
install(EXPORT weft NAMESPACE weft:: FILE weft-targets.cmake DESTINATION ${package_folder})
# Source written against a release compiles against every later one.
write_basic_package_version_file(${PROJECT_BINARY_DIR}/weft-config-version.cmake COMPATIBILITY AnyNewerVersion)
configure_file(${CMAKE_CURRENT_LIST_DIR}/weft-config.cmake.in weft-config.cmake @ONLY)
install(FILES
    ${PROJECT_BINARY_DIR}/weft-config.cmake
    ${CMAKE_CURRENT_LIST_DIR}/FindChipmunk.cmake
    ${PROJECT_BINARY_DIR}/weft-config-version.cmake
    DESTINATION ${package_folder})

# Chipmunk has no pkg-config file to require, so weft.pc carries its flags.
get_filename_component(chipmunk_folder "${Chipmunk_LIBRARY}" DIRECTORY)
if(chipmunk_folder AND NOT chipmunk_folder IN_LIST CMAKE_C_IMPLICIT_LINK_DIRECTORIES)
    set(chipmunk_link_flags " -L${chipmunk_folder}")
endif()
if(Chipmunk_INCLUDE_DIR AND NOT Chipmunk_INCLUDE_DIR IN_LIST CMAKE_C_IMPLICIT_INCLUDE_DIRECTORIES)
    set(chipmunk_compile_flags " -I${Chipmunk_INCLUDE_DIR}")
endif()
file(RELATIVE_PATH libraries_to_headers ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(${CMAKE_CURRENT_LIST_DIR}/weft.pc.in weft.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/weft.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
