pkg_check_modules(popt REQUIRED IMPORTED_TARGET popt)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(weft_bench ${sources} ../support/ledger.c)
target_include_directories(weft_bench PRIVATE . ..)
target_link_libraries(weft_bench PRIVATE weft_scenes weft_objects weft_warnings PkgConfig::popt)

# Each peer is used if it is installed. HAVE_<flag> is its major version, or 0.
set(peers_found "")
set(peers_missing "")
macro(use_peer flag name peer_sources library version)
    if(TARGET ${library})
        foreach(source ${peer_sources})
            target_sources(weft_bench PRIVATE peers/${source})
        endforeach()
        target_link_libraries(weft_bench PRIVATE ${library})
        string(REGEX MATCH "^[0-9]+" major "${version}")
        string(APPEND peers_found ", ${name} ${version}")
    else()
        set(major 0)
        list(APPEND peers_missing "${name}")
    endif()
    target_compile_definitions(weft_bench PRIVATE HAVE_${flag}=${major})
endmacro()

# 3.2 is the first with snapshots. Debian's 2.4 is another library under the same name.
find_package(box2d 3.2 CONFIG QUIET)
use_peer(BOX2D Box2D "box2d.c;box2d_simulation.c" box2d::box2d "${box2d_VERSION}")

# Embree's package needs C++ to be enabled, as Boost.Context does.
include(CheckLanguage)
check_language(CXX)
if(CMAKE_CXX_COMPILER)
    enable_language(CXX)
    find_package(embree CONFIG QUIET)
    find_package(Boost CONFIG QUIET COMPONENTS context)
endif()
use_peer(EMBREE Embree embree.c embree "${embree_VERSION}")
use_peer(BOOST Boost.Context boost.cpp Boost::context "${Boost_VERSION}")

pkg_search_module(lua54 QUIET IMPORTED_TARGET lua5.4 lua-5.4 lua54)
use_peer(LUA Lua lua.c PkgConfig::lua54 "${lua54_VERSION}")

list(JOIN peers_missing ", " peers_missing)
set_property(SOURCE main.c PROPERTY COMPILE_DEFINITIONS
    "PEERS_FOUND=\"${peers_found}\""
    "PEERS_MISSING=\"${peers_missing}\""
    "BUILD_DESCRIPTION=\"${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}, $<CONFIG>\"")

# Only the answers can fail this: a run never fails on a time.
if(NOT WEFT_SANITIZE AND NOT CMAKE_CROSSCOMPILING)
    add_test(NAME benchmark_agrees_with_its_peers COMMAND weft_bench movers)
endif()
