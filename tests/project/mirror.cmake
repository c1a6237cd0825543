# Fails if a folder of the library has no suite, or if a suite lies in a folder that the library lacks.
cmake_minimum_required(VERSION 3.21)

function(folder_names out)
    file(GLOB files ${ARGN})
    list(TRANSFORM files REPLACE "^.*/([^/]+)/[^/]+$" "\\1")
    list(REMOVE_DUPLICATES files)
    set(${out} ${files} PARENT_SCOPE)
endfunction()

folder_names(library ${ROOT}/src/*/*.[ch] ${ROOT}/workers/*.[ch])
folder_names(tested ${ROOT}/tests/*/test_*.c)
# These two test code that is not the library's.
list(REMOVE_ITEM tested demo scenes)
if(NOT library)
    message(FATAL_ERROR "${ROOT} holds no sources")
endif()

foreach(folder IN LISTS library)
    if(NOT folder IN_LIST tested)
        message(SEND_ERROR "the library's folder ${folder} has no suite in tests/${folder}")
    endif()
endforeach()
foreach(folder IN LISTS tested)
    if(NOT folder IN_LIST library)
        message(SEND_ERROR "tests/${folder} holds suites, but the library has no folder of that name")
    endif()
endforeach()
