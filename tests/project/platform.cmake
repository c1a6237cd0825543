# Fails if a file of the library outside src/platform includes a header of the system, writes to a standard
# stream, or asks the preprocessor which system, processor or compiler it is on.
cmake_minimum_required(VERSION 3.21)

# What every C compiler has, and what needs no operating system. stdio.h is here for snprintf.
set(portable_headers
    "^(assert|float|inttypes|limits|math|std(align|arg|atomic|bool|def|int|io|lib)|string|xxhash)\\.h$|^(weft|chipmunk)/")
# The fibers' switches and the SIMD kernels are written for one processor each.
set(processor_files "^src/fiber/(assembly|x86_64(_registers)?|win64|aarch64)\\.h$|_(avx2|sse2|neon)\\.[ch]$")
set(processor_headers "^([a-z]mmintrin|arm_neon)\\.h$")

file(GLOB_RECURSE files RELATIVE ${ROOT} ${ROOT}/src/*.[ch] ${ROOT}/workers/*.[ch])
list(FILTER files EXCLUDE REGEX "^src/platform/")
if(NOT files)
    message(FATAL_ERROR "${ROOT} holds no sources")
endif()

foreach(file IN LISTS files)
    file(STRINGS ${ROOT}/${file} includes REGEX "^ *# *include *<")
    foreach(include IN LISTS includes)
        string(REGEX REPLACE "^[^<]*<([^>]*).*" "\\1" name "${include}")
        if(NOT name MATCHES "${portable_headers}"
                AND NOT (file MATCHES "${processor_files}" AND name MATCHES "${processor_headers}"))
            message(SEND_ERROR "${file} includes <${name}>, which only src/platform may")
        endif()
    endforeach()
    file(STRINGS ${ROOT}/${file} streams REGEX "[(, ]std(err|out)[,)]")
    if(streams)
        message(SEND_ERROR "${file} uses a standard stream, which only src/platform may: ${streams}")
    endif()
    # A compiler's own macros all start with an underscore.
    file(STRINGS ${ROOT}/${file} conditions REGEX "^ *# *(el)?if.*[^A-Za-z0-9_]_")
    if(conditions AND NOT file MATCHES "${processor_files}")
        message(SEND_ERROR "${file} tests for a platform, which only src/platform may: ${conditions}")
    endif()
endforeach()
