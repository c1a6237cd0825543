# Fails unless LIST has the checksum LIST_SUM, and each file that it names has the checksum that it gives.
# LIST is in the format of sha256sum, and its paths start from its own folder.
cmake_minimum_required(VERSION 3.21)

function(require_unedited file expected)
    if(NOT EXISTS ${file})
        message(SEND_ERROR "${file} is missing. It is frozen: restore it.")
        return()
    endif()
    file(SHA256 ${file} found)
    if(NOT found STREQUAL expected)
        message(SEND_ERROR "${file} was edited. It is frozen: restore it, and make the library work with it.")
    endif()
endfunction()

require_unedited(${LIST} ${LIST_SUM})
get_filename_component(folder ${LIST} DIRECTORY)
file(STRINGS ${LIST} lines)
foreach(line IN LISTS lines)
    string(REGEX MATCH "^([0-9a-f]+)  (.+)$" line "${line}")
    require_unedited(${folder}/${CMAKE_MATCH_2} ${CMAKE_MATCH_1})
endforeach()
