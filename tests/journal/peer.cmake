# The program weft_peer. It needs no Check, so a build without the other tests can include this file too: pass
# its path as CMAKE_PROJECT_weft_INCLUDE.
set(weft_tests ${CMAKE_CURRENT_LIST_DIR}/..)
file(GLOB weft_peer_sources CONFIGURE_DEPENDS ${weft_tests}/support/call*.c)
add_executable(weft_peer ${weft_tests}/journal/peer.c ${weft_tests}/support/match.c ${weft_peer_sources})
set_target_properties(weft_peer PROPERTIES C_STANDARD 11 C_EXTENSIONS OFF)
target_include_directories(weft_peer PRIVATE ${weft_tests})
target_link_libraries(weft_peer PRIVATE weft::weft weft_warnings)
