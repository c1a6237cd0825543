/** @file
 * Events, messages and effects. These calls work in scripts, in `think` functions and from the host.
 */
#ifndef WEFT_EVENTS_H
#define WEFT_EVENTS_H

#include <weft/base.h>

WEFT_BEGIN_DECLARATIONS

/** The most events in a mailbox before weft_send() fails. The library's own events always fit. */
#define WEFT_MAX_MAILBOX 1024

/** What happened. BUMP, ENTER and LEAVE last one tick; the others wait in a mailbox until taken. */
typedef enum weft_event_kind {
    WEFT_NO_EVENT,    /**< A poll found nothing, or the call failed. */
    WEFT_TIMER,       /**< The wait ran out. */
    WEFT_STARTED,     /**< A think function's first call. */
    WEFT_ARRIVED,     /**< A weft_move_to() reached its target. */
    WEFT_INTERRUPTED, /**< Someone else replaced a weft_move_to(), or removed the body. */
    WEFT_BUMP,        /**< Two solid shapes met. A bump that changes a body's velocity ends its move. */
    WEFT_ENTER,       /**< A sensor, or a body that passes through, began to overlap. Both sides hear it. */
    WEFT_LEAVE,       /**< That overlap ended, by motion, a teleport or a removal. */
    WEFT_MESSAGE,     /**< From weft_send(). */
    WEFT_GONE         /**< A watched object died. */
} weft_event_kind;

/** What weft_send() and weft_emit() carry. The members mean what the game says. */
typedef struct weft_message {
    int code;            /**< Any number. */
    cpFloat value;       /**< Any finite number. */
    cpVect vector;       /**< Any finite vector. */
    weft_object *object; /**< Any reference of this world, or NULL. */
} weft_message;

/** Something that happened to an object. Members that do not apply are zero. */
typedef struct weft_event {
    weft_event_kind kind;  /**< What happened. */
    weft_object *object;   /**< Whom it happened to. */
    weft_object *other;    /**< The sender, or what was touched. NULL for the host and its shapes. */
    uint64_t other_id;     /**< Of `other`, even when that is dead. For a host's shape, see WEFT_HOST_ID. */
    cpShape *shape;        /**< The host's shape that was touched; NULL once the host has removed it. */
    int shape_index;       /**< Which of the object's shapes. */
    int other_shape_index; /**< Which of the other's. */
    cpVect point;          /**< Where they touched, or where a move arrived. */
    cpVect normal;         /**< Points from `other` to `object`. */
    cpFloat speed;         /**< Of approach, along the normal. */
    cpFloat time;          /**< Seconds since tick 0, exact within the tick. */
    weft_message message;  /**< Of a WEFT_MESSAGE. */
    /** Along the normal, in that tick: of a WEFT_BUMP, and of a rigid body's contact from weft_touching(). */
    cpFloat impulse;
    bool broke; /**< Of a WEFT_BUMP: the `strength` of one of the two shapes gave way. */
} weft_event;

/** A sound or the like, for the host to play. `tick`, `source_id` and `sequence` together name it. */
typedef struct weft_effect {
    weft_tick tick;       /**< When it was emitted. */
    uint64_t source_id;   /**< 0 for the host. */
    weft_message message; /**< What was emitted. */
    int sequence;         /**< How many effects its source had emitted before it in that tick. */
} weft_effect;

/**
 * Puts a WEFT_MESSAGE in a mailbox. Within a step, an object that waits for it runs in the same tick.
 *
 * Sending to an object with no behaviour does nothing.
 *
 * @return WEFT_ERR_LIMIT if the mailbox holds WEFT_MAX_MAILBOX events.
 */
WEFT_API weft_status weft_send(weft_world *w, weft_object *to, weft_message message);
/** Has `watcher` hear one WEFT_GONE when `watched` dies. Watching twice is watching once. */
WEFT_API weft_status weft_watch(weft_world *w, weft_object *watcher, weft_object *watched);
/** Adds an effect to this step's; from the host, to the next step's. */
WEFT_API weft_status weft_emit(weft_world *w, weft_message effect);

/** The effects of this layer's last step, in order. Good until the next step, load or call on layers. */
WEFT_API const weft_effect *weft_effects(weft_world *w, size_t *count);
/**
 * The BUMP, ENTER and LEAVE events of this layer's last step, in time order.
 *
 * Each is listed once, with the lower id as `object`. Good until the next step, load or call on layers.
 */
WEFT_API const weft_event *weft_contacts(weft_world *w, size_t *count);

WEFT_END_DECLARATIONS
#endif
