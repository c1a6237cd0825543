# The library: weft_objects for code that reaches inside, weft::weft for users.

set(THREADS_PREFER_PTHREAD_FLAG ON)
find_package(Threads REQUIRED)
find_package(Chipmunk REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED DOC "The folder of xxhash.h (Debian: libxxhash-dev)")

# What a user of the library needs, without the code.
add_library(weft_interface INTERFACE)
set_target_properties(weft_interface PROPERTIES EXPORT_NAME headers)
target_include_directories(weft_interface INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(weft_interface INTERFACE Chipmunk::Chipmunk Threads::Threads $<$<NOT:$<PLATFORM_ID:Windows>>:m>)

file(GLOB_RECURSE weft_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/*.c ${PROJECT_SOURCE_DIR}/workers/*.c)
# NAME_windows.c or NAME_wasm.c is for that system alone, and there takes the place of any NAME.c.
foreach(source IN LISTS weft_sources)
    if(NOT source MATCHES "^(.*)_(windows|wasm)\\.c$")
        continue()
    endif()
    if((WIN32 AND CMAKE_MATCH_2 STREQUAL "windows") OR (EMSCRIPTEN AND CMAKE_MATCH_2 STREQUAL "wasm"))
        list(REMOVE_ITEM weft_sources ${CMAKE_MATCH_1}.c)
    else()
        list(REMOVE_ITEM weft_sources ${source})
    endif()
endforeach()
add_library(weft_objects OBJECT ${weft_sources})
set_target_properties(weft_objects PROPERTIES C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)
target_include_directories(weft_objects PUBLIC ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR})
target_include_directories(weft_objects SYSTEM PUBLIC ${XXHASH_INCLUDE_DIR})
target_link_libraries(weft_objects PUBLIC weft_interface PRIVATE weft_warnings)
target_compile_options(weft_objects PRIVATE -fno-semantic-interposition)
# Joining the objects, below, needs machine code, whatever the including project asks for.
set_target_properties(weft_objects PROPERTIES INTERPROCEDURAL_OPTIMIZATION OFF)
target_compile_options(weft_objects PRIVATE -fno-lto)

# GCC 12 may fuse a multiply and an add when it vectorises them, in spite of -ffp-contract=off.
set_source_files_properties(${PROJECT_SOURCE_DIR}/src/platform/maths.c PROPERTIES COMPILE_OPTIONS -fno-tree-vectorize)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
    set(avx2_sources ${weft_sources})
    list(FILTER avx2_sources INCLUDE REGEX "_avx2\\.c$")
    set_source_files_properties(${avx2_sources} PROPERTIES COMPILE_OPTIONS "-mavx2;-mfma;-mbmi")
    # GCC clears a struct of more than 80 bytes with `rep stos`, which takes dozens of cycles to start.
    target_compile_options(weft_objects PRIVATE
        "$<$<COMPILE_LANG_AND_ID:C,GNU>:-mmemset-strategy=libcall:-1:noalign>")
    # A hardware shadow stack would stop the first switch, so the library must not claim to support one.
    target_compile_options(weft_objects PRIVATE -fcf-protection=none)
endif()

# An archive ignores visibility, so its objects are first joined into one whose hidden names are made local.
set(joined_object ${PROJECT_BINARY_DIR}/weft$<CONFIG>.o)
set(localize --localize-hidden)
if(WIN32)
    # Its objects have no visibility at all.
    set(localize --wildcard --keep-global-symbol=weft_*)
endif()
add_custom_command(OUTPUT ${joined_object}
    COMMAND ${CMAKE_LINKER} -r -o ${joined_object} $<TARGET_OBJECTS:weft_objects>
    COMMAND ${CMAKE_OBJCOPY} ${localize} ${joined_object}
    DEPENDS weft_objects $<TARGET_OBJECTS:weft_objects>
    COMMAND_EXPAND_LISTS VERBATIM)
add_library(weft_static STATIC ${joined_object})

add_library(weft_shared SHARED $<TARGET_OBJECTS:weft_objects>)
set_target_properties(weft_shared PROPERTIES VERSION ${WEFT_ABI}.${PROJECT_VERSION} SOVERSION ${WEFT_ABI})
target_link_options(weft_shared PRIVATE LINKER:--exclude-libs,ALL LINKER:-Bsymbolic-functions)

foreach(kind static shared)
    set_target_properties(weft_${kind} PROPERTIES LINKER_LANGUAGE C OUTPUT_NAME weft EXPORT_NAME ${kind})
    target_link_libraries(weft_${kind} PUBLIC weft_interface)
    add_library(weft::${kind} ALIAS weft_${kind})
endforeach()

if(WIN32)
    include(${CMAKE_CURRENT_LIST_DIR}/mingw.cmake)
endif()

if(BUILD_SHARED_LIBS)
    add_library(weft::weft ALIAS weft_shared)
    set(unused_library weft_static)
else()
    add_library(weft::weft ALIAS weft_static)
    set(unused_library weft_shared)
endif()
if(NOT WEFT_INSTALL)
    set_target_properties(${unused_library} PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
