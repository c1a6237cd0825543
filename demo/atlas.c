#include "atlas.h"

#include <SDL_ttf.h>

#define ASCII_GLYPHS ('~' - ' ' + 1)
#define GLOW_RADIUS 64
#define SIDE_IN_POINTS 512

static const struct {
    Uint32 code;
    const char *text;
} symbols[] = {{0x2190, "←"}, {0x2191, "↑"}, {0x2192, "→"}, {0x2193, "↓"}, {0x2212, "−"},
               {0xB5, "µ"},   {0xB7, "·"},   {0xD7, "×"},   {0x2026, "…"}};
#define SYMBOL_COUNT ((int)SDL_arraysize(symbols))
_Static_assert(ASCII_GLYPHS + SYMBOL_COUNT <= ATLAS_GLYPHS, "the symbols must fit");

static const struct {
    const char *path;
    int size;
} faces[FONT_COUNT] = {[FONT_BODY] = {DEMO_FONT, 12},
                       [FONT_SMALL] = {DEMO_FONT, 11},
                       [FONT_BOLD] = {DEMO_BOLD_FONT, 12},
                       [FONT_TITLE] = {DEMO_BOLD_FONT, 18}};

/* Packs sprites in rows, two pixels apart so that filtering never mixes them. */
typedef struct sheet {
    SDL_Surface *surface;
    int x, y, row_height;
} sheet;

static sprite reserve(sheet *s, int width, int height, SDL_Rect *place) {
    if (s->x + width > s->surface->w) {
        s->x = 0;
        s->y += s->row_height + 2;
        s->row_height = 0;
    }
    *place = (SDL_Rect){s->x, s->y, width, height};
    s->x += width + 2;
    s->row_height = SDL_max(s->row_height, height);
    float side = (float)s->surface->w;
    return (sprite){{(float)place->x / side, (float)place->y / side},
                    {(float)(place->x + width) / side, (float)(place->y + height) / side},
                    width,
                    height};
}

static cpFloat disc_opacity(cpFloat distance, cpFloat radius) {
    return cpfclamp01(radius + 0.5 - distance);
}

static cpFloat glow_opacity(cpFloat distance, cpFloat radius) {
    return cpfpow(cpfclamp01(1 - distance / radius), 2.2);
}

static sprite add_round(sheet *s, int radius, cpFloat (*opacity)(cpFloat distance, cpFloat radius)) {
    int half = radius + ATLAS_DISC_MARGIN;
    SDL_Rect place;
    sprite made = reserve(s, 2 * half, 2 * half, &place);
    for (int y = 0; y < place.h; y++)
        for (int x = 0; x < place.w; x++) {
            cpFloat alpha = opacity(cpvlength(cpv(x + 0.5 - half, y + 0.5 - half)), radius);
            SDL_FillRect(s->surface, &(SDL_Rect){place.x + x, place.y + y, 1, 1},
                         SDL_MapRGBA(s->surface->format, 255, 255, 255, (Uint8)lround(255 * alpha)));
        }
    return made;
}

static bool add_font(sheet *s, glyph *glyphs, font face, cpFloat density) {
    TTF_Font *file = TTF_OpenFont(faces[face].path, (int)lround(faces[face].size * density));
    if (!file)
        return false;
    TTF_SetFontHinting(file, TTF_HINTING_LIGHT);
    for (int i = 0; i < ASCII_GLYPHS + SYMBOL_COUNT; i++) {
        Uint32 code = i < ASCII_GLYPHS ? (Uint32)(' ' + i) : symbols[i - ASCII_GLYPHS].code;
        int left = 0;
        TTF_GlyphMetrics32(file, code, &left, NULL, NULL, NULL, &glyphs[i].advance);
        glyphs[i].left = SDL_min(left, 0);
        SDL_Surface *image = TTF_RenderGlyph32_Blended(file, code, (SDL_Color){255, 255, 255, 255});
        if (!image)
            continue;
        SDL_Rect place;
        glyphs[i].sprite = reserve(s, image->w, image->h, &place);
        SDL_SetSurfaceBlendMode(image, SDL_BLENDMODE_NONE);
        SDL_BlitSurface(image, NULL, s->surface, &place);
        SDL_FreeSurface(image);
    }
    TTF_CloseFont(file);
    return true;
}

static bool fill_sheet(atlas *a, sheet *s, cpFloat density) {
    SDL_FillRect(s->surface, NULL, SDL_MapRGBA(s->surface->format, 255, 255, 255, 0));
    a->glow = add_round(s, GLOW_RADIUS, glow_opacity);
    for (int i = 0; i < ATLAS_DISCS; i++)
        a->discs[i] = add_round(s, i + 1, disc_opacity);
    const sprite *largest = &a->discs[ATLAS_DISCS - 1];
    a->white = (SDL_FPoint){(largest->low.x + largest->high.x) / 2, (largest->low.y + largest->high.y) / 2};
    if (TTF_Init() != 0)
        return false;
    bool filled = true;
    for (int face = 0; filled && face < FONT_COUNT; face++)
        filled = add_font(s, a->glyphs[face], (font)face, density);
    TTF_Quit();
    return filled;
}

bool atlas_create(atlas *a, SDL_Renderer *renderer, cpFloat density) {
    *a = (atlas){0};
    int side = SIDE_IN_POINTS * (int)ceil(density);
    sheet s = {.surface = SDL_CreateRGBSurfaceWithFormat(0, side, side, 32, SDL_PIXELFORMAT_ARGB8888)};
    if (s.surface && fill_sheet(a, &s, density))
        a->texture = SDL_CreateTextureFromSurface(renderer, s.surface);
    SDL_FreeSurface(s.surface);
    if (!a->texture)
        return false;
    SDL_SetTextureBlendMode(a->texture, SDL_BLENDMODE_BLEND);
    SDL_SetTextureScaleMode(a->texture, SDL_ScaleModeLinear);
    return true;
}

void atlas_destroy(atlas *a) {
    SDL_DestroyTexture(a->texture);
}

const glyph *atlas_next_glyph(const atlas *a, font face, const char **text) {
    char first = **text;
    if (first >= ' ' && first <= '~') {
        ++*text;
        return &a->glyphs[face][first - ' '];
    }
    for (int i = 0; i < SYMBOL_COUNT; i++)
        if (SDL_strncmp(*text, symbols[i].text, SDL_strlen(symbols[i].text)) == 0) {
            *text += SDL_strlen(symbols[i].text);
            return &a->glyphs[face][ASCII_GLYPHS + i];
        }
    do
        ++*text;
    while (((unsigned char)**text & 0xC0U) == 0x80U);
    return &a->glyphs[face]['?' - ' '];
}
