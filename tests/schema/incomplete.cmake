# A record with a member that its table lacks must not compile. Warnings are off, so only errors count. Each case
# is first compiled without its slip, so that it cannot fail for another reason.
cmake_minimum_required(VERSION 3.21)

separate_arguments(flags UNIX_COMMAND "${FLAGS}")
list(REMOVE_ITEM INCLUDES /usr/include)
list(TRANSFORM INCLUDES PREPEND -I)
file(REMOVE_RECURSE ${SCRATCH})

# Sets errors, to nothing if the file compiles. A header under SCRATCH/edited hides the project's own.
function(compile file)
    execute_process(
        COMMAND ${CC} ${flags} -std=c11 -D_GNU_SOURCE -w -fsyntax-only -I${SCRATCH}/edited ${INCLUDES} ${ARGN} ${file}
        RESULT_VARIABLE failed ERROR_VARIABLE output)
    if(failed)
        set(errors "${failed}: ${output}" PARENT_SCOPE)
    else()
        set(errors "" PARENT_SCOPE)
    endif()
endfunction()

function(must_compile file)
    compile(${file} ${ARGN})
    if(errors)
        message(FATAL_ERROR "${file} ${ARGN} must compile:\n${errors}")
    endif()
endfunction()

# A made-up record, with padding after each mark: members of several types, at every place.

set(sample ${SCRATCH}/sample.c)
file(WRITE ${sample} [[
#include "schema/schema.h"

typedef struct inner { char c; double d; } inner;
typedef struct sample {
    /* 0 */ bool first;
    /* 1 */ float number;
    struct { bool flag; /* 2 */ cpVect vector; } nested;
    char small; /* 3 */ inner part;
    void *cache;
    uint8_t last; /* 4 */
} sample;

#define SAMPLE_MEMBERS(M)                                                                       \
    M(BOOL, first, 1) M(NUMBER, number, 1, RANGE_SIZE) M(BOOL, nested.flag, 1)                  \
    M(VECTOR, nested.vector, 1, RANGE_ANY) M(DERIVED, small) M(PART, part) M(CACHE, cache)      \
    M(UNSIGNED, last, 1, RANGE_ANY) /* more */
SCHEMA(sample, SAMPLE_MEMBERS)

typedef struct flexible {
    /* 5 */ uint8_t first;
    bool bit : 1;
    /* 6 */ void *cache;
    uint8_t last; /* 7 */
    double items[];
} flexible;

#define FLEXIBLE_MEMBERS(M) \
    M(UNSIGNED, first, 1, RANGE_ANY) M(CACHE, bit) M(CACHE, cache) M(DERIVED, last) /* further */
SCHEMA_FLEXIBLE(flexible, FLEXIBLE_MEMBERS)
]])
must_compile(${sample})
file(READ ${sample} sample_text)

# Puts a member at a place, and a line at the end of that record's table.
function(edit_sample place member line)
    string(REPLACE "/* ${place} */" "${member};" text "${sample_text}")
    if(place LESS 5)
        string(REPLACE "/* more */" "${line}" text "${text}")
    else()
        string(REPLACE "/* further */" "${line}" text "${text}")
    endif()
    file(WRITE ${sample} "${text}")
endfunction()

function(must_refuse place member line)
    edit_sample(${place} "${member}" "${line}")
    compile(${sample})
    if(NOT errors)
        message(SEND_ERROR "`${member}` at place ${place} compiles with the line `${line}`")
    endif()
endfunction()

foreach(place RANGE 7)
    foreach(member "bool added" "unsigned added : 1" "char added[2]" "inner added")
        edit_sample(${place} "${member}" "")
        must_compile(${sample} "-DSCHEMA(...)=" "-DSCHEMA_FLEXIBLE(...)=" -DWEFT_SCHEMA_SCHEMA_H -include weft/base.h)
        compile(${sample})
        if(NOT errors)
            message(SEND_ERROR "`${member}` at place ${place} compiles without a line in its table")
        endif()
    endforeach()
endforeach()

function(must_accept place member line)
    edit_sample(${place} "${member}" "${line}")
    must_compile(${sample})
endfunction()

must_accept(4 "bool added" "M(BOOL, added, 2)")
must_accept(4 "float added" "M(NUMBER, added, 2, RANGE_ANY)")
must_accept(4 "char added[2]" "M(CACHE, added[0]) M(CACHE, added[1])")
must_accept(7 "bool added" "M(BOOL, added, 2)")

# A line that is there twice does not make up for one that is missing.
must_refuse(4 "bool added" "M(BOOL, first, 1)")
must_refuse(4 "bool added" "M(DERIVED, small)")
must_refuse(7 "bool added" "M(CACHE, bit)")
# Nor does a line pass that is wrong.
must_refuse(4 "char added[2]" "M(CACHE, added[0])")
must_refuse(4 "int added" "M(NUMBER, added, 2, RANGE_ANY)")
must_refuse(4 "float added" "M(UNSIGNED, added, 2, RANGE_ANY)")
must_refuse(4 "void *added" "M(REFERENCE, added, 2)")
must_refuse(4 "bool added" "M(BOOL, added, SAVE_VERSION + 1)")

# The library's own records: a bool is added at the end of each.

file(GLOB_RECURSE sources ${ROOT}/include/*.h ${ROOT}/src/*.[ch])
set(records "")
foreach(source IN LISTS sources)
    file(STRINGS ${source} lines REGEX "^(SCHEMA(_COMPLETE|_FLEXIBLE)?\\(|} [a-z_0-9]+.$)")
    foreach(line IN LISTS lines)
        if(line MATCHES "^SCHEMA[A-Z_]*\\(([a-z_0-9]+),")
            list(APPEND records ${CMAKE_MATCH_1})
            set(table_of_${CMAKE_MATCH_1} ${source})
        elseif(line MATCHES "^} ([a-z_0-9]+)")
            list(APPEND structs_of_${CMAKE_MATCH_1} ${source})
        endif()
    endforeach()
endforeach()

foreach(record body body_settings body_state carry contact_event layer_state mail persistent_pair trajectory version
        weft_body_def weft_shape)
    if(NOT record IN_LIST records)
        message(SEND_ERROR "${record} has no table")
    endif()
endforeach()

foreach(record IN LISTS records)
    file(REMOVE_RECURSE ${SCRATCH}/edited)
    set(table ${table_of_${record}})
    string(REGEX REPLACE "^.*/(src|include)/" "" name ${table})
    file(WRITE ${sample} "#include \"${name}\"\n")
    must_compile(${sample})
    foreach(source IN LISTS structs_of_${record})
        file(READ ${source} text)
        string(REGEX REPLACE "((\n[^\n]*\\[\\];[^\n]*)?\n} ${record};)" "\nbool added;\\1" text "${text}")
        string(REGEX REPLACE "^.*/(src|include)/" "" name ${source})
        file(WRITE ${SCRATCH}/edited/${name} "${text}")
    endforeach()
    compile(${sample})
    if(NOT errors MATCHES "is missing from its schema|a_member_is_missing|non-array|scalar")
        message(SEND_ERROR "${record} is not refused for a member that its table lacks:\n${errors}")
    endif()
endforeach()
