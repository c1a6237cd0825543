# The library: weft_objects for code that reaches inside, weft::weft for users.

set(THREADS_PREFER_PTHREAD_FLAG ON)
find_package(Threads REQUIRED)
find_package(Chipmunk REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED DOC "The folder of xxhash.h (Debian: libxxhash-dev)")

# What a user of the library needs, without the code.
add_library(weft_interface INTERFACE)
set_target_properties(weft_interface PROPERTIES EXPORT_NAME headers)
target_include_directories(weft_interface INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
# The game's own Chipmunk target is in no export set, so weft-config.cmake names Chipmunk for an installed Weft.
target_link_libraries(weft_interface INTERFACE $<BUILD_INTERFACE:Chipmunk::Chipmunk>)
target_link_libraries(weft_interface INTERFACE Threads::Threads $<$<NOT:$<PLATFORM_ID:Windows>>:m>)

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
target_compile_options(weft_objects PRIVATE $<$<NOT:$<PLATFORM_ID:Darwin>>:-fno-semantic-interposition>)
# Joining the objects, below, needs machine code, whatever the including project asks for.
set_target_properties(weft_objects PROPERTIES INTERPROCEDURAL_OPTIMIZATION OFF)
target_compile_options(weft_objects PRIVATE -fno-lto)

set(avx2_sources ${weft_sources})
list(FILTER avx2_sources INCLUDE REGEX "_avx2\\.c$")
if(APPLE AND CMAKE_OSX_ARCHITECTURES)
    # One command compiles for each of them, whichever processor it runs on.
    set_source_files_properties(${avx2_sources} PROPERTIES COMPILE_FLAGS
        "-Qunused-arguments -Xarch_x86_64 -mavx2 -Xarch_x86_64 -mfma -Xarch_x86_64 -mbmi")
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
    set_source_files_properties(${avx2_sources} PROPERTIES COMPILE_OPTIONS
        "-mavx2;-mbmi;$<$<NOT:$<C_COMPILER_ID:GNU>>:-mfma>")
    # GCC clears a struct of more than 80 bytes with `rep stos`, which takes dozens of cycles to start.
    target_compile_options(weft_objects PRIVATE
        "$<$<COMPILE_LANG_AND_ID:C,GNU>:-mmemset-strategy=libcall:-1:noalign>")
    # GCC 12 turns a cpVect that arrives in two registers into a vector by way of the stack. That load waits until
    # both stores have retired. Only the queries gain more from its vectoriser than they lose.
    set(scalar_sources ${weft_sources})
    list(FILTER scalar_sources EXCLUDE REGEX "/src/query/[^/]*$|_avx2\\.c$")
    set_source_files_properties(${scalar_sources} PROPERTIES COMPILE_OPTIONS
        "$<$<C_COMPILER_ID:GNU>:-fno-tree-slp-vectorize>")
    # A hardware shadow stack would stop the first switch, so the library must not claim to support one.
    target_compile_options(weft_objects PRIVATE -fcf-protection=none)
elseif(CMAKE_SYSTEM_PROCESSOR STREQUAL "aarch64" AND NOT APPLE)
    # Likewise a guarded control stack, which is part of a host's -mbranch-protection=standard. The linker keeps
    # only the claims that all objects make.
    set_source_files_properties(${PROJECT_SOURCE_DIR}/src/fiber/assembly.c PROPERTIES
        COMPILE_OPTIONS -mbranch-protection=pac-ret+bti)
endif()

if(EMSCRIPTEN)
    include(WeftWasm)
    return()
endif()

# An archive ignores visibility, so its objects are first joined into one whose hidden names are made local.
set(joined_object ${PROJECT_BINARY_DIR}/weft$<CONFIG>.o)
if(APPLE)
    # Apple's linker makes them local as it joins.
    list(TRANSFORM CMAKE_OSX_ARCHITECTURES PREPEND "-arch;" OUTPUT_VARIABLE architectures)
    if(CMAKE_OSX_DEPLOYMENT_TARGET)
        list(APPEND architectures -mmacosx-version-min=${CMAKE_OSX_DEPLOYMENT_TARGET})
    endif()
    set(join COMMAND ${CMAKE_C_COMPILER} ${architectures} -r -nostdlib -o ${joined_object} $<TARGET_OBJECTS:weft_objects>)
else()
    set(join COMMAND ${CMAKE_LINKER} -r -o ${joined_object} $<TARGET_OBJECTS:weft_objects>
        COMMAND ${CMAKE_OBJCOPY} --localize-hidden ${joined_object})
endif()
add_custom_command(OUTPUT ${joined_object} ${join}
    DEPENDS weft_objects $<TARGET_OBJECTS:weft_objects>
    COMMAND_EXPAND_LISTS VERBATIM)
add_library(weft_static STATIC ${joined_object})

add_library(weft_shared SHARED $<TARGET_OBJECTS:weft_objects>)
set_target_properties(weft_shared PROPERTIES VERSION ${WEFT_ABI}.${PROJECT_VERSION} SOVERSION ${WEFT_ABI})
if(NOT APPLE)
    target_link_options(weft_shared PRIVATE LINKER:--exclude-libs,ALL LINKER:-Bsymbolic-functions)
endif()

foreach(kind static shared)
    set_target_properties(weft_${kind} PROPERTIES LINKER_LANGUAGE C OUTPUT_NAME weft EXPORT_NAME ${kind})
    add_library(weft::${kind} ALIAS weft_${kind})
endforeach()
target_link_libraries(weft_static PUBLIC weft_interface)

# A static Chipmunk is left to the game's own link. It may not be position-independent; and Chipmunk tells kinds of
# shape and joint by an address, so a second copy would not know the game's. A DLL cannot leave a name undefined.
get_target_property(chipmunk_type Chipmunk::Chipmunk TYPE)
get_target_property(chipmunk_file Chipmunk::Chipmunk IMPORTED_LOCATION)
if(NOT WIN32 AND (chipmunk_type STREQUAL "STATIC_LIBRARY" OR chipmunk_file MATCHES "\\.a$"))
    target_link_libraries(weft_shared INTERFACE weft_interface PRIVATE Threads::Threads m)
    target_link_options(weft_shared PRIVATE "$<$<PLATFORM_ID:Darwin>:LINKER:-undefined,dynamic_lookup>")
else()
    target_link_libraries(weft_shared PUBLIC weft_interface)
endif()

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
