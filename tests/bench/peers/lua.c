#include "fibers.h"
#include "report.h"
#include "setup.h"

#include <lauxlib.h>
#include <lualib.h>
#include <stdlib.h>

static const char program[] = "local yield = coroutine.yield\n"
                              "local function wait(count) yield(count) end\n"
                              "return function() for count = 1, math.maxinteger do wait(count) end end\n";

typedef struct coroutine {
    lua_State *thread;
    lua_Integer count;
} coroutine;

typedef struct coroutine_set {
    lua_State *lua;
    coroutine *coroutines;
    size_t count;
} coroutine_set;

static void *open_coroutines(size_t count) {
    coroutine_set *set = allocate(1, sizeof *set);
    *set = (coroutine_set){luaL_newstate(), allocate(count, sizeof(coroutine)), count};
    luaL_openlibs(set->lua);
    lua_gc(set->lua, LUA_GCSTOP); /* Nothing becomes garbage, so the threads need no anchor either. */
    if (luaL_dostring(set->lua, program))
        give_up("%s", lua_tostring(set->lua, -1));
    for (size_t i = 0; i < count; i++) {
        set->coroutines[i].thread = lua_newthread(set->lua);
        lua_pop(set->lua, 1);
        lua_pushvalue(set->lua, -1);
        lua_xmove(set->lua, set->coroutines[i].thread, 1);
    }
    return set;
}

static void resume_all(void *fibers) {
    const coroutine_set *set = fibers;
    for (coroutine *next = set->coroutines; next < set->coroutines + set->count; next++) {
        int results = 0;
        if (lua_resume(next->thread, NULL, 0, &results) != LUA_YIELD)
            give_up("a Lua coroutine stopped");
        next->count = lua_tointeger(next->thread, -1);
        lua_pop(next->thread, results);
    }
}

static uint64_t close_coroutines(void *fibers) {
    coroutine_set *set = fibers;
    uint64_t sum = 0;
    for (size_t i = 0; i < set->count; i++)
        sum += (uint64_t)set->coroutines[i].count;
    lua_close(set->lua);
    free(set->coroutines);
    free(set);
    return sum;
}

const fiber_engine lua_fibers = {"Lua", open_coroutines, resume_all, close_coroutines};
