include(peer.cmake)

foreach(seed RANGE 1 3)
    add_test(NAME peer_sends_${seed} COMMAND weft_peer send ${seed} match-${seed})
    add_test(NAME peer_joins_${seed} COMMAND weft_peer join match-${seed})
    set_tests_properties(peer_sends_${seed} PROPERTIES FIXTURES_SETUP match_${seed} TIMEOUT 600)
    set_tests_properties(peer_joins_${seed} PROPERTIES FIXTURES_REQUIRED match_${seed} TIMEOUT 600)
endforeach()
