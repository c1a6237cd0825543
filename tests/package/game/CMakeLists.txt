# A game outside the checkout. It fetches Weft from WEFT_URL if that is set, and finds it otherwise.
cmake_minimum_required(VERSION 3.21)
project(game C)

if(WEFT_URL)
    include(FetchContent)
    FetchContent_Declare(weft GIT_REPOSITORY ${WEFT_URL} GIT_TAG main)
    FetchContent_MakeAvailable(weft)
else()
    find_package(weft 0.1 REQUIRED)
endif()

add_executable(game game.c)
target_link_libraries(game PRIVATE weft::weft)
