# How all of the project's own code is compiled. Link weft_warnings to get it.

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)

# Off unless asked for: a newer compiler's new warning must not stop an install. `./run tests` turns it on.
option(WEFT_WERROR "Treat warnings as errors" OFF)

# Results are bit-identical only while each operation rounds as written, whatever the host's flags.
set(weft_exact_math_flags -ffp-contract=off -fno-fast-math)
if(CMAKE_C_COMPILER_ID MATCHES "Clang")
    # After a host's -ffast-math, Clang 23 warns of this order and Clang 14 of the other. Both mean the same.
    include(CheckCCompilerFlag)
    check_c_compiler_flag("-Werror -ffast-math -fno-fast-math -ffp-contract=off" WEFT_FAST_MATH_OFF_FIRST)
    if(WEFT_FAST_MATH_OFF_FIRST)
        list(REVERSE weft_exact_math_flags)
    endif()
elseif(CMAKE_C_COMPILER_ID STREQUAL "GNU")
    # GCC 12 fuses a multiply and an add when it vectorises them, in spite of -ffp-contract=off. Rays take a fifth
    # longer without its vectoriser, so on x86 it is denied each instruction set that can fuse instead.
    if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
        list(APPEND weft_exact_math_flags -mno-fma -mno-fma4 -mno-avx512f)
    else()
        list(APPEND weft_exact_math_flags -fno-tree-loop-vectorize -fno-tree-slp-vectorize)
    endif()
    # A game in floats may ask for this. It is undone only then, since Clang's tools refuse the option.
    get_directory_property(host_options COMPILE_OPTIONS)
    string(TOUPPER "${CMAKE_BUILD_TYPE}" host_build_type)
    if("${CMAKE_C_FLAGS} ${CMAKE_C_FLAGS_${host_build_type}} ${host_options}" MATCHES "-fsingle-precision-constant")
        list(APPEND weft_exact_math_flags -fno-single-precision-constant)
    endif()
endif()

add_library(weft_warnings INTERFACE)
target_compile_definitions(weft_warnings INTERFACE $<$<COMPILE_LANGUAGE:C>:_GNU_SOURCE=>)
target_compile_options(weft_warnings INTERFACE
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wundef -Wvla -Wwrite-strings -Wformat=2
    "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>"
    # The API is made for partial initializers: a zero member means its default.
    -Wno-missing-field-initializers
    $<$<BOOL:${WEFT_WERROR}>:-Werror>
    ${weft_exact_math_flags} -fno-math-errno)

if(WEFT_SANITIZE STREQUAL "address")
    set(weft_sanitizer_flags -fsanitize=address,undefined -fno-sanitize-recover=all)
elseif(WEFT_SANITIZE STREQUAL "thread")
    set(weft_sanitizer_flags -fsanitize=thread)
elseif(WEFT_SANITIZE)
    message(FATAL_ERROR "WEFT_SANITIZE is '${WEFT_SANITIZE}'; it must be address, thread or empty")
endif()
if(WEFT_SANITIZE)
    # Reports need only lines, and instrumented code is slow to compile with more.
    add_compile_options(${weft_sanitizer_flags} -fno-omit-frame-pointer $<$<CONFIG:RelWithDebInfo>:-g1>)
    add_link_options(${weft_sanitizer_flags})
endif()
