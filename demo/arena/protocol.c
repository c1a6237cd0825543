#include "protocol.h"

/* Little-endian. Returns the value that was written, or read. */
static uint64_t wire_number(wire *w, uint64_t value, size_t bytes, uint64_t most) {
    if (w->failed || bytes > w->size - w->used) {
        w->failed = true;
        return 0;
    }
    uint64_t number = 0;
    for (size_t i = 0; i < bytes; i++, w->used++) {
        if (w->out)
            w->out[w->used] = (unsigned char)(value >> 8 * i);
        number |= (uint64_t)(w->out ? w->out : w->in)[w->used] << 8 * i;
    }
    w->failed = number > most;
    return w->failed ? 0 : number;
}

static void wire_flag(wire *w, bool *flag) {
    *flag = wire_number(w, w->out && *flag, 1, 1);
}

static void wire_byte(wire *w, uint8_t *byte, uint8_t most) {
    *byte = (uint8_t)wire_number(w, w->out ? *byte : 0, 1, most);
}

static void wire_word(wire *w, uint32_t *word) {
    *word = (uint32_t)wire_number(w, w->out ? *word : 0, sizeof *word, UINT32_MAX);
}

static void wire_spot(wire *w, spot *at) {
    wire_word(w, (uint32_t *)&at->x);
    wire_word(w, (uint32_t *)&at->y);
}

static void wire_stick(wire *w, stick *s) {
    int way = (int)wire_number(w, w->out ? (uint64_t)((s->x + 1) * 3 + s->y + 1) : 0, 1, 8);
    *s = (stick){(int8_t)(way / 3 - 1), (int8_t)(way % 3 - 1)};
}

static bool wire_ends(const wire *w) {
    return !w->failed && (w->out || w->used == w->size);
}

bool wire_inputs(wire *w, inputs_packet *packet) {
    wire_word(w, &packet->frame_wanted);
    wire_word(w, &packet->first);
    wire_byte(w, &packet->count, MAX_INPUTS);
    for (input *in = packet->inputs; in < packet->inputs + packet->count; in++) {
        if (!w->out)
            *in = (input){.fire = false};
        wire_stick(w, &in->stick);
        wire_flag(w, &in->fire);
        if (in->fire) {
            wire_flag(w, &in->compensate);
            wire_spot(w, &in->aim);
            wire_word(w, &in->seen_tick);
        }
    }
    return wire_ends(w);
}

static void wire_verdict(wire *w, verdict *shot) {
    wire_spot(w, &shot->from);
    wire_spot(w, &shot->to);
    wire_flag(w, &shot->compensated);
    wire_byte(w, &shot->ticks_late, ARENA_MAX_LAG);
    wire_flag(w, &shot->hit);
    wire_word(w, &shot->target);
    wire_spot(w, &shot->seen_at);
}

static void wire_frame(wire *w, frame *f) {
    if (!w->out)
        *f = (frame){.hash = 0};
    f->hash = wire_number(w, f->hash, sizeof f->hash, UINT64_MAX);
    for (seat_turn *seat = f->seats; seat < f->seats + ARENA_SEATS; seat++) {
        wire_flag(w, &seat->taken);
        if (!seat->taken)
            continue;
        wire_stick(w, &seat->stick);
        wire_word(w, &seat->inputs_used);
        wire_flag(w, &seat->fired);
        if (seat->fired)
            wire_verdict(w, &seat->shot);
    }
}

bool wire_frames(wire *w, frames_packet *packet) {
    wire_word(w, &packet->first);
    wire_flag(w, &packet->ends);
    wire_byte(w, &packet->count, MAX_FRAMES);
    for (size_t i = 0; i < packet->count; i++)
        wire_frame(w, &packet->frames[i]);
    return wire_ends(w);
}

bool wire_request(wire *w, uint32_t *tick) {
    wire_word(w, tick);
    return wire_ends(w);
}
