/* Lua 5.4 coroutines that cast rays in straight-line code.
 *
 * Lua's state lives on Lua's heap, where a fork cannot copy it, so Lua does not run in Weft's scripts. The
 * host schedules the coroutines instead: a coroutine yields its ray, the rays of all of them go to the
 * workers in one weft_submit, and each is resumed with its answer.
 *
 *     cc lua_coroutines.c $(pkg-config --cflags --libs weft lua5.4) */
#include <lauxlib.h>
#include <lua.h>
#include <lualib.h>
#include <math.h>
#include <stdio.h>
#include <weft/weft.h>

enum { SURVEYORS = 200, TOWER_HEIGHT = 7 };

/* Each surveyor finds the height of a tower by halving, and returns it. */
static const char program[] = "local function raycast(x0, y0, x1, y1)\n"
                              "  return coroutine.yield(x0, y0, x1, y1)\n"
                              "end\n"
                              "function survey(x)\n"
                              "  local low, high = 0, 100\n"
                              "  while high - low > 0.001 do\n"
                              "    local y = (low + high) / 2\n"
                              "    if raycast(x, y, 0, y) then low = y else high = y end\n"
                              "  end\n"
                              "  return low\n"
                              "end\n";

/* The coroutines that wait, each beside its ray. */
typedef struct waiting {
    lua_State *coroutines[SURVEYORS];
    weft_ray rays[SURVEYORS];
    size_t count;
    int right_answers;
} waiting;

/* Runs a coroutine, whose one argument is on its stack, until its next ray or its end. */
static void resume(waiting *list, lua_State *coroutine) {
    int results = 0;
    int status = lua_resume(coroutine, NULL, 1, &results);
    if (status == LUA_YIELD && results == 4) {
        list->coroutines[list->count] = coroutine;
        list->rays[list->count++] =
            (weft_ray){.from = {lua_tonumber(coroutine, -4), lua_tonumber(coroutine, -3)},
                       .to = {lua_tonumber(coroutine, -2), lua_tonumber(coroutine, -1)}};
        lua_pop(coroutine, results);
    } else if (status == LUA_OK && results == 1) {
        list->right_answers += fabs(lua_tonumber(coroutine, -1) - (lua_Number)TOWER_HEIGHT) <= 0.001;
    } else {
        fprintf(stderr, "Lua: %s\n", status > LUA_YIELD ? lua_tostring(coroutine, -1) : "unexpected values");
    }
}

/* One frame. Returns false if Weft refused the rays, and has reported why. */
static bool answer_rays(weft_world *w, waiting *list) {
    static weft_hit hits[SURVEYORS];
    weft_request *request = weft_submit(w, list->rays, hits, list->count);
    if (!request)
        return false;
    weft_step(w); /* The workers trace meanwhile. Drawing could go here too. */
    weft_finish(w, request);

    size_t answered = list->count;
    list->count = 0;
    for (size_t i = 0; i < answered; i++) {
        lua_State *coroutine = list->coroutines[i];
        lua_pushboolean(coroutine, hits[i].hit);
        resume(list, coroutine);
    }
    return true;
}

int main(void) {
    weft_world *w = weft_world_create(NULL);
    lua_State *lua = luaL_newstate();
    if (!w || !lua)
        return 1;
    weft_shape tower = {.kind = WEFT_BOX, .a = {-1, 0}, .b = {1, TOWER_HEIGHT}};
    weft_set_body(w, weft_spawn(w, NULL, NULL), &(weft_body_def){.kind = WEFT_STATIC, .shape = tower});

    luaL_openlibs(lua);
    if (luaL_dostring(lua, program)) {
        fprintf(stderr, "Lua: %s\n", lua_tostring(lua, -1));
        return 1;
    }
    static waiting list;
    for (int i = 0; i < SURVEYORS; i++) {
        lua_State *coroutine = lua_newthread(lua);
        luaL_ref(lua, LUA_REGISTRYINDEX); /* Keeps the coroutine from the garbage collector. */
        lua_getglobal(coroutine, "survey");
        lua_pushnumber(coroutine, 5 + i);
        resume(&list, coroutine);
    }

    int frames = 0;
    while (list.count > 0 && answer_rays(w, &list))
        frames++;
    printf("%d of %d surveyors found the height, in %d frames\n", list.right_answers, SURVEYORS, frames);

    lua_close(lua);
    weft_world_destroy(w);
    return list.right_answers == SURVEYORS ? 0 : 1;
}
