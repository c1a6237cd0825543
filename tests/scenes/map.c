#include "map.h"

#include <errno.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define QUOTED_LENGTH 24

typedef struct span {
    const char *start, *end;
} span;

typedef struct reader {
    span rest;
    int line;
    map_error *error;
} reader;

/* Part of the file, made safe to print. */
typedef struct quotation {
    char text[QUOTED_LENGTH + sizeof "..."];
} quotation;

__attribute__((format(printf, 3, 4))) static bool refuse(map_error *error, int line, const char *format,
                                                         ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(error->cause, sizeof error->cause, format, arguments);
    va_end(arguments);
    error->line = line;
    return false;
}

static size_t length_of(span text) {
    return (size_t)(text.end - text.start);
}

static bool is_blank(char c) {
    return c == ' ' || c == '\t';
}

static bool is_visible(char c) {
    return c >= ' ' && c <= '~';
}

static bool is_word(span text, const char *word) {
    return length_of(text) == strlen(word) && strncasecmp(text.start, word, length_of(text)) == 0;
}

static bool starts_with(span text, const char *prefix) {
    return length_of(text) >= strlen(prefix) && memcmp(text.start, prefix, strlen(prefix)) == 0;
}

static quotation quote(span text) {
    quotation result = {{0}};
    for (size_t i = 0; i < length_of(text) && i < QUOTED_LENGTH; i++)
        result.text[i] = (char)(is_visible(text.start[i]) ? text.start[i] : '?');
    if (length_of(text) > QUOTED_LENGTH)
        memcpy(result.text + QUOTED_LENGTH, "...", sizeof "...");
    return result;
}

static span trim(span text) {
    while (text.start < text.end && is_blank(text.start[0]))
        text.start++;
    while (text.start < text.end && is_blank(text.end[-1]))
        text.end--;
    return text;
}

/* No tile is a blank, so blank lines and the blanks round a line can mean nothing. */
static bool next_line(reader *r, span *line) {
    while (r->rest.start < r->rest.end) {
        span found = {r->rest.start, r->rest.start};
        while (found.end < r->rest.end && *found.end != '\n' && *found.end != '\r')
            found.end++;
        r->rest.start = found.end;
        if (r->rest.start < r->rest.end)
            r->rest.start += starts_with(r->rest, "\r\n") ? 2 : 1;
        r->line++;
        *line = trim(found);
        if (length_of(*line) > 0)
            return true;
    }
    return false;
}

static bool read_side(reader *r, const char *name, span value, int *side) {
    if (*side != 0)
        return refuse(r->error, r->line, "the %s is given twice", name);
    int number = 0;
    for (const char *digit = value.start; digit < value.end; digit++) {
        if (*digit < '0' || *digit > '9')
            return refuse(r->error, r->line, "the %s is \"%s\"; it must be a whole number from 1 to %d", name,
                          quote(value).text, MAP_MAX_SIDE);
        if (number <= MAP_MAX_SIDE)
            number = number * 10 + (*digit - '0');
    }
    if (number < 1 || number > MAP_MAX_SIDE)
        return refuse(r->error, r->line, "the %s is %s; it must be from 1 to %d", name,
                      length_of(value) ? quote(value).text : "missing", MAP_MAX_SIDE);
    *side = number;
    return true;
}

static bool read_header(reader *r, int *width, int *height) {
    span line;
    if (!next_line(r, &line))
        return refuse(r->error, 1, "the file is empty; a map starts with \"type octile\"");
    do {
        span key = {line.start, line.start};
        while (key.end < line.end && !is_blank(*key.end))
            key.end++;
        span value = trim((span){key.end, line.end});
        if (is_word(line, "map")) {
            if (*width == 0 || *height == 0)
                return refuse(r->error, r->line, "the header gives no %s", *height ? "width" : "height");
            return true;
        }
        if (is_word(key, "height") || is_word(key, "width")) {
            bool across = is_word(key, "width");
            if (!read_side(r, across ? "width" : "height", value, across ? width : height))
                return false;
        } else if (!is_word(key, "type")) {
            return refuse(r->error, r->line,
                          "expected \"type\", \"height\", \"width\" or \"map\", not \"%s\"",
                          quote(line).text);
        } else if (!is_word(value, "octile")) {
            return refuse(r->error, r->line, "the type is \"%s\"; it must be \"octile\"", quote(value).text);
        }
    } while (next_line(r, &line));
    return refuse(r->error, r->line, "the file ends before the line \"map\"");
}

static bool read_row(reader *r, grid_map *map, int row, span line) {
    for (size_t column = 0; column < length_of(line); column++) {
        char tile = line.start[column];
        if (!is_visible(tile))
            return refuse(r->error, r->line, "column %zu holds the byte 0x%02X, which is no tile", column + 1,
                          (unsigned char)tile);
        if (!strchr(".GS@OTW", tile))
            return refuse(r->error, r->line, "column %zu holds '%c'; a tile is one of . G S @ O T W",
                          column + 1, tile);
        if (column < (size_t)map->width)
            map_set_wall(map, (int)column, row, !strchr(".GS", tile));
    }
    if (length_of(line) != (size_t)map->width)
        return refuse(r->error, r->line, "the row has %zu tiles, but the width is %d", length_of(line),
                      map->width);
    return true;
}

static bool read_rows(reader *r, grid_map *map) {
    span line;
    for (int row = 0; row < map->height; row++) {
        if (!next_line(r, &line))
            return refuse(r->error, r->line, "the file ends after %d of %d rows", row, map->height);
        if (!read_row(r, map, row, line))
            return false;
    }
    if (next_line(r, &line))
        return refuse(r->error, r->line, "there are more rows than the height, %d", map->height);
    return true;
}

static bool parse_utf8(grid_map *map, span text, map_error *error) {
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    while (starts_with(text, byte_order_mark))
        text.start += strlen(byte_order_mark);
    reader r = {.rest = text, .error = error};
    int width = 0;
    int height = 0;
    if (!read_header(&r, &width, &height))
        return false;
    if (!map_create(map, width, height))
        return refuse(error, 0, "out of memory");
    if (read_rows(&r, map))
        return true;
    map_free(map);
    return false;
}

/* Takes one character from the text. False if the text ends within it, or if it is half of a pair. */
static bool take_utf16(span *text, bool big_endian, uint32_t *character) {
    uint32_t units[2];
    for (int i = 0; i < 2 && length_of(*text) >= 2; i++) {
        const unsigned char *pair = (const unsigned char *)text->start;
        text->start += 2;
        units[i] = (uint32_t)pair[!big_endian] << 8 | pair[big_endian];
        if (i == 0 && units[0] >> 10 == 0xD800 >> 10)
            continue;
        *character = i ? 0x10000 + ((units[0] & 0x3FF) << 10 | (units[1] & 0x3FF)) : units[0];
        return (units[i] >> 10 == 0xDC00 >> 10) == (i == 1);
    }
    return false;
}

/* Returns the end of what it wrote. */
static char *put_utf8(char *out, uint32_t character) {
    static const uint32_t leads[] = {0, 0xC0, 0xE0, 0xF0};
    int trailing = (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
    *out++ = (char)(leads[trailing] | character >> 6 * trailing);
    while (trailing--)
        *out++ = (char)(0x80 | (character >> 6 * trailing & 0x3F));
    return out;
}

/* Not with iconv, which Windows lacks. */
static bool parse_utf16(grid_map *map, span text, map_error *error) {
    bool big_endian = starts_with(text, "\xFE");
    char *converted = malloc(2 * length_of(text));
    if (!converted)
        return refuse(error, 0, "cannot convert from UTF-16: out of memory");
    char *out = converted;
    uint32_t character = 0;
    bool whole = true;
    for (text.start += 2; whole && text.start < text.end; out = put_utf8(out, character))
        whole = take_utf16(&text, big_endian, &character);
    bool parsed = whole ? parse_utf8(map, (span){converted, out}, error)
                        : refuse(error, 0, "cannot convert from UTF-16: a character is incomplete");
    free(converted);
    return parsed;
}

bool map_parse(grid_map *map, const char *bytes, size_t size, map_error *error) {
    *map = (grid_map){0};
    if (size > MAP_MAX_BYTES)
        return refuse(error, 0, "the file is larger than %zu MiB, which no map is", MAP_MAX_BYTES >> 20);
    span text = {bytes, size ? bytes + size : bytes};
    bool wide = starts_with(text, "\xFF\xFE") || starts_with(text, "\xFE\xFF");
    return wide ? parse_utf16(map, text, error) : parse_utf8(map, text, error);
}

bool map_read(grid_map *map, const char *path, map_error *error) {
    *map = (grid_map){0};
    FILE *file = fopen(path, "rb");
    if (!file)
        return refuse(error, 0, "%s", strerror(errno));
    /* A pipe has no size to ask for, and the pages that a short file leaves untouched cost nothing. */
    char *bytes = malloc(MAP_MAX_BYTES + 1);
    size_t size = bytes ? fread(bytes, 1, MAP_MAX_BYTES + 1, file) : 0;
    bool parsed =
        bytes && !ferror(file) ? map_parse(map, bytes, size, error) : refuse(error, 0, "%s", strerror(errno));
    free(bytes);
    (void)fclose(file);
    return parsed;
}

bool map_create(grid_map *map, int width, int height) {
    bool *walls = calloc((size_t)width * (size_t)height, sizeof *walls);
    *map = walls ? (grid_map){width, height, walls} : (grid_map){0};
    return walls != NULL;
}

void map_free(grid_map *map) {
    free(map->walls);
    *map = (grid_map){0};
}

bool map_is_wall(const grid_map *map, int column, int row) {
    return column < 0 || row < 0 || column >= map->width || row >= map->height ||
           map->walls[(size_t)row * (size_t)map->width + (size_t)column];
}

void map_set_wall(grid_map *map, int column, int row, bool wall) {
    map->walls[(size_t)row * (size_t)map->width + (size_t)column] = wall;
}
