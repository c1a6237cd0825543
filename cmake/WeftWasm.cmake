# The library under Emscripten: weft::weft, which is static, and the flags that a program needs with it.

if(NOT CMAKE_C_FLAGS MATCHES "MEMORY64")
    message(FATAL_ERROR "Weft needs 64-bit pointers. Build it, Chipmunk and the game with -sMEMORY64=2 in CMAKE_C_FLAGS.")
endif()
# A game adds Weft with add_subdirectory. There is no shared library to install.
set(WEFT_INSTALL OFF)

# Scripts wait through Asyncify. Emscripten's assertions trap when anything but its own JavaScript starts that.
target_link_options(weft_interface INTERFACE -sASYNCIFY -sASSERTIONS=0 -sALLOW_MEMORY_GROWTH
    --js-library=${PROJECT_SOURCE_DIR}/src/fiber/asyncify.js)
set_target_properties(weft_objects PROPERTIES POSITION_INDEPENDENT_CODE OFF)
target_compile_options(weft_objects PRIVATE -Wno-unused-command-line-argument) # Those that are for ELF.

# An archive ignores visibility, so its objects are first joined into one whose hidden names are made local.
find_program(NODE_JS_EXECUTABLE NAMES node nodejs REQUIRED)
set(joined_object ${PROJECT_BINARY_DIR}/weft$<CONFIG>.o)
add_custom_command(OUTPUT ${joined_object}
    COMMAND ${CMAKE_C_COMPILER} -sMEMORY64=2 -r -o ${joined_object} $<TARGET_OBJECTS:weft_objects>
    COMMAND ${NODE_JS_EXECUTABLE} ${CMAKE_CURRENT_LIST_DIR}/localize_hidden.cjs ${joined_object}
    DEPENDS weft_objects $<TARGET_OBJECTS:weft_objects> ${CMAKE_CURRENT_LIST_DIR}/localize_hidden.cjs
    COMMAND_EXPAND_LISTS VERBATIM)
add_library(weft_static STATIC ${joined_object})
set_target_properties(weft_static PROPERTIES LINKER_LANGUAGE C OUTPUT_NAME weft)
target_link_libraries(weft_static PUBLIC weft_interface)
add_library(weft::static ALIAS weft_static)
add_library(weft::weft ALIAS weft_static)
