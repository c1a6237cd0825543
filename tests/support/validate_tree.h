#ifndef WEFT_TESTS_VALIDATE_TREE_H
#define WEFT_TESTS_VALIDATE_TREE_H

#include "broadphase/tree.h"

/* Returns NULL, or says what is wrong with the tree's boxes, counts or expiries. */
const char *tree_validate(const tree *t, weft_tick now);

#endif
