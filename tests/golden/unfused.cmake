# Fails if one of OBJECTS, which are joined by |, has an instruction that multiplies and adds with one rounding.
# A compiler may emit one in spite of its flags, in code that no scene reaches.
cmake_minimum_required(VERSION 3.21)

# x86's FMA, and AArch64's scalar, vector and complex forms.
set(fused "[ \t](vfn?m(add|sub)[a-z0-9]*|fn?m(add|sub|ad|sb)|fn?ml[as]l?2?|fcmla)[ \t.][^\n]*")

string(REPLACE "|" ";" objects "${OBJECTS}")
set(multiplies FALSE)
foreach(object IN LISTS objects)
    execute_process(COMMAND ${OBJDUMP} --disassemble --no-show-raw-insn ${object}
        OUTPUT_VARIABLE listing COMMAND_ERROR_IS_FATAL ANY)
    if(listing MATCHES "[ \t](v?mul[sp]d|fmul)[ \t.]")
        set(multiplies TRUE)
    endif()
    string(REGEX MATCHALL "${fused}" found "${listing}")
    # This kernel fuses its tests of boxes, in floats. They only choose which shapes to test.
    if(object MATCHES "/trace_avx2\\.c\\.")
        list(FILTER found EXCLUDE REGEX "^[ \t]vfmadd[0-9]+ps[ \t]")
    endif()
    if(found)
        list(GET found 0 first)
        message(SEND_ERROR "${object} has${first}")
    endif()
endforeach()
if(NOT multiplies)
    message(FATAL_ERROR "${OBJDUMP} found no multiplication at all")
endif()
