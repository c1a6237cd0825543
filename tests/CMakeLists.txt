pkg_check_modules(check REQUIRED IMPORTED_TARGET check)

# Check's macros use a GNU extension that Clang warns of.
add_library(weft_check INTERFACE)
target_include_directories(weft_check INTERFACE . $<TARGET_PROPERTY:weft_objects,INTERFACE_INCLUDE_DIRECTORIES>)
# A suite may include frozen code. Nobody may mend a warning there, so it counts as the system's.
target_include_directories(weft_check SYSTEM INTERFACE data)
target_compile_definitions(weft_check INTERFACE WEFT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_compile_options(weft_check INTERFACE $<$<C_COMPILER_ID:Clang>:-Wno-gnu-zero-variadic-macro-arguments>)
target_link_libraries(weft_check INTERFACE
    PkgConfig::check $<TARGET_NAME_IF_EXISTS:weft_scenes> weft_interface weft_warnings)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(weft_test_support STATIC main.c ${support_sources})
target_link_libraries(weft_test_support PUBLIC weft_check)

# There, tests/platforms/wasm links all the suites into one program, with a main of its own.
if(EMSCRIPTEN)
    set_source_files_properties(main.c PROPERTIES HEADER_FILE_ONLY ON)
    return()
endif()

# The suites lie in folders named as the source's are. The demo builds its own.
file(GLOB suites CONFIGURE_DEPENDS */test_*.c)
list(FILTER suites EXCLUDE REGEX "/demo/[^/]*$")
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
    list(FILTER suites EXCLUDE REGEX "/test_linux_[^/]*$")
endif()
if(CMAKE_C_COMPILER MATCHES "musl-gcc$")
    # Its unwinder is the one built for glibc, and does not link.
    list(FILTER suites EXCLUDE REGEX "/test_unwinding\\.c$")
endif()
if(WIN32)
    # These are about fork(), signals and POSIX's files. platforms/windows has the counterparts of the last two.
    list(FILTER suites EXCLUDE REGEX "/test_(process_fork|unwinding|saving_files)\\.c$")
    add_subdirectory(platforms/windows)
endif()
foreach(source IN LISTS suites)
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE weft_objects weft_test_support)
    add_test(NAME ${name} COMMAND ${name})
    set_tests_properties(${name} PROPERTIES LABELS suite TIMEOUT 600)
endforeach()
target_link_libraries(test_maths PRIVATE $<$<PLATFORM_ID:Windows>:quadmath>)
target_compile_definitions(test_abi PRIVATE WEFT_ABI=${WEFT_ABI})

add_subdirectory(journal)

if(CMAKE_CROSSCOMPILING)
    return()
endif()

add_subdirectory(${PROJECT_SOURCE_DIR}/demo/examples examples)

set(folders tools stress fuzz)
if(NOT WEFT_SANITIZE)
    list(APPEND folders bench project release schema)
    if(WEFT_INSTALL)
        list(APPEND folders package)
    endif()
endif()
foreach(folder IN LISTS folders)
    add_subdirectory(${folder})
endforeach()
