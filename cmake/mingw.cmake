# What mingw-w64 needs beyond the other toolchains: flags, and the DLL's list of exports.

if(MSVC OR NOT CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
    message(FATAL_ERROR "On Windows, Weft is built with mingw-w64 for x64. MSVC can use the DLL: see docs/windows.md.")
endif()

target_compile_options(weft_warnings INTERFACE
    "$<$<COMPILE_LANGUAGE:C>:--include=${PROJECT_SOURCE_DIR}/src/platform/mingw.h>")

if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
    # GCC aligns this system's stack to 16 bytes only, yet spills AVX registers with moves that need 32.
    include(CheckCCompilerFlag)
    check_c_compiler_flag(-Wa,-muse-unaligned-vector-move WEFT_UNALIGNED_VECTOR_MOVES)
    if(NOT WEFT_UNALIGNED_VECTOR_MOVES)
        message(FATAL_ERROR "With GCC on Windows, Weft needs binutils 2.38 or later.")
    endif()
    target_compile_options(weft_warnings INTERFACE -Wa,-muse-unaligned-vector-move)

    # Otherwise each outside variable is reached through a pointer that the linker merges by name, with the
    # game's too.
    target_compile_options(weft_objects PRIVATE -mcmodel=small)
endif()

# The objects are not joined here: `ld -r` sorts their unwind tables without the relocations, which breaks them.
set_property(TARGET weft_static PROPERTY SOURCES $<TARGET_OBJECTS:weft_objects>)
add_custom_command(TARGET weft_static POST_BUILD
    COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} -DOBJCOPY=${CMAKE_OBJCOPY} -DARCHIVE=$<TARGET_FILE:weft_static>
        -P ${CMAKE_CURRENT_LIST_DIR}/mingw-hide-names.cmake
    VERBATIM)

file(GLOB public_headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/weft/*.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${public_headers})
set(exports "")
foreach(header IN LISTS public_headers)
    file(READ ${header} text)
    string(REGEX MATCHALL "\nWEFT_API[^(]*" declarations "${text}")
    list(TRANSFORM declarations REPLACE "^.*[ *\n](weft_[a-z0-9_]+)$" "    \\1\n")
    string(APPEND exports ${declarations})
endforeach()
set(weft_definitions ${PROJECT_BINARY_DIR}/weft.def)
file(CONFIGURE OUTPUT ${weft_definitions} CONTENT "LIBRARY weft.dll\nEXPORTS\n${exports}")

target_sources(weft_shared PRIVATE ${weft_definitions})
set_target_properties(weft_shared PROPERTIES PREFIX "")
# The DLL needs only Chipmunk's and the system's.
target_link_options(weft_shared PRIVATE -static)
# A variable of another DLL may be loaded out of the code's reach. This makes using one an error of the link.
target_link_options(weft_shared PRIVATE LINKER:--disable-auto-import)

if(WEFT_INSTALL)
    include(GNUInstallDirs)
    install(FILES ${weft_definitions} TYPE LIB)
endif()
