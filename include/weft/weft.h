/** @file
 * All of Weft: 2D physics and collision for game objects written as straight-line scripts.
 */
#ifndef WEFT_H
#define WEFT_H

#include <weft/base.h>
#include <weft/bodies.h>
#include <weft/characters.h>
#include <weft/events.h>
#include <weft/joints.h>
#include <weft/layers.h>
#include <weft/objects.h>
#include <weft/queries.h>
#include <weft/saving.h>
#include <weft/scripts.h>
#include <weft/shapes.h>
#include <weft/world.h>

#endif
