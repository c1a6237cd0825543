/** @file
 * Events, messages and effects. These calls work in scripts, in `think` functions and from the host.
 */
#ifndef WEFT_EVENTS_H
#define WEFT_EVENTS_H

#include <weft/base.h>

WEFT_BEGIN_DECLARATIONS

/** weft_send() fails if a mailbox holds this many events. Weft's own events are always delivered. */
#define WEFT_MAX_MAILBOX 1024

/**
 * What happened. BUMP, ENTER and LEAVE last one tick. ARRIVED, INTERRUPTED, MESSAGE and GONE stay in the
 * object's mailbox until it takes them.
 */
typedef enum weft_event_kind {
    WEFT_NO_EVENT,    /**< A poll found nothing, or the call failed. */
    WEFT_TIMER,       /**< A wait timed out, or a `think` function's timer fired. */
    WEFT_STARTED,     /**< A think function's first call. */
    WEFT_ARRIVED,     /**< A weft_move_to() reached its target. */
    WEFT_INTERRUPTED, /**< Other code ended the object's weft_move_to(), or replaced or removed its body. */
    WEFT_BUMP,        /**< Two solid shapes met. A bump that changes a body's velocity ends its move. */
    WEFT_ENTER,       /**< A sensor or a WEFT_PASS body began to overlap a shape. Both objects receive it. */
    WEFT_LEAVE,       /**< That overlap ended, by motion, a teleport, an edit or a removal. */
    WEFT_MESSAGE,     /**< From weft_send(). */
    WEFT_GONE         /**< A watched object died. */
} weft_event_kind;

/** What weft_send() and weft_emit() carry. The game decides what the members mean. */
typedef struct weft_message {
    int code;            /**< Any number. */
    cpFloat value;       /**< Any finite number. */
    cpVect vector;       /**< Any finite vector. */
    weft_object *object; /**< Any reference of this world, or NULL. */
} weft_message;

/** An event. Members that do not apply to its kind are zero. */
typedef struct weft_event {
    weft_event_kind kind; /**< What happened. */
    weft_object *object;  /**< The object that receives the event. */
    weft_object *other;   /**< The sender, or the object touched. NULL for the host and its shapes. */
    /** The id of `other`, even if that is dead. For the host's shapes, see WEFT_HOST_ID. */
    uint64_t other_id;
    cpShape *shape;        /**< The host's shape that was touched; NULL once the host has removed it. */
    int shape_index;       /**< The index of the shape of `object`. */
    int other_shape_index; /**< The index of the shape of `other`. */
    cpVect point;          /**< The contact point, or the end of a move, in world coordinates. */
    cpVect normal;         /**< The contact normal, from `other` to `object`. */
    cpFloat speed;         /**< The speed of approach along the normal, in units per second. */
    cpFloat time;          /**< Seconds since tick 0, exact within the tick. */
    weft_message message;  /**< The contents of a WEFT_MESSAGE. */
    /**
     * The impulse along the normal in that tick, as mass times velocity. It is set in a WEFT_BUMP, and in a
     * rigid body's contact from weft_touching().
     */
    cpFloat impulse;
    bool broke; /**< In a WEFT_BUMP: the impulse exceeded the `strength` of one of the two shapes. */
} weft_event;

/** A sound, a spark or the like, for the host to play. `tick`, `source_id` and `sequence` identify it. */
typedef struct weft_effect {
    weft_tick tick;       /**< The tick in which it was emitted. */
    uint64_t source_id;   /**< The id of the object that emitted it, or 0 for the host. */
    weft_message message; /**< What was emitted. */
    int sequence;         /**< How many effects its source had emitted before it in that tick. */
} weft_effect;

/**
 * Puts a WEFT_MESSAGE in an object's mailbox. If the object has no behaviour, the call does nothing.
 *
 * Within a step, an object that is waiting for the message runs in the same tick.
 *
 * @return WEFT_ERR_LIMIT if the mailbox holds WEFT_MAX_MAILBOX events.
 */
WEFT_API weft_status weft_send(weft_world *w, weft_object *to, weft_message message);
/**
 * Sends `watcher` one WEFT_GONE when `watched` is destroyed. A second call for the same pair does nothing.
 *
 * @return WEFT_ERR_DEAD if either object is dead already. No event is sent then.
 */
WEFT_API weft_status weft_watch(weft_world *w, weft_object *watcher, weft_object *watched);
/** Adds an effect to the current step's list. From the host, it is added to the next step's list. */
WEFT_API weft_status weft_emit(weft_world *w, weft_message effect);

/**
 * Returns the effects of this layer's last step, in order, and stores their number in `count`.
 *
 * The array is valid until the next step, load or call on layers.
 */
WEFT_API const weft_effect *weft_effects(weft_world *w, size_t *count);
/**
 * Returns the BUMP, ENTER and LEAVE events of this layer's last step, and stores their number in `count`.
 *
 * The events are in time order. Each is listed once, with the lower id as `object`. The array is valid until
 * the next step, load or call on layers.
 */
WEFT_API const weft_event *weft_contacts(weft_world *w, size_t *count);

WEFT_END_DECLARATIONS
#endif
