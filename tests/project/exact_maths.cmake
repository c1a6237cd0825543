# Fails if one of OBJECTS refers to a function of libm that C libraries round differently.
# It reads the objects, because such a call can hide in an inline function, as in cpvforangle.
cmake_minimum_required(VERSION 3.21)

set(inexact "a?sinh?|a?cosh?|a?tanh?|atan2|sincos|exp|exp2|exp10|expm1|log|log2|log10|log1p|pow|cbrt|hypot")
string(APPEND inexact "|a?sinpi|a?cospi|a?tanpi|atan2pi|erfc?|[lt]gamma|[jy][01n]|cabs|carg|cexp|clog|cpow|csqrt")

execute_process(COMMAND ${NM} -A -u ${OBJECTS} OUTPUT_VARIABLE listing COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "[^\n]+" references "${listing}")
if(NOT references)
    message(FATAL_ERROR "${NM} found no references at all")
endif()

foreach(reference IN LISTS references)
    if(reference MATCHES "[ \t]_*(${inexact})[fl]?(_finite|_stret|_r)?$")
        message(SEND_ERROR "${reference}: its result depends on the C library; use platform/maths.h")
    endif()
endforeach()
