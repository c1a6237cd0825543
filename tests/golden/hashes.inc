/* Written by `./run tests golden pin`. Each row is a `pin` of main.c. */
/* lazy */
{0xd61fadb3d86c146c, 0xf420237abd08cdd5, 0x00430658f7c84256, 0x9ceee418b5e4bd0f, 0xf420237abd08cdd5},
/* queries */
{0xbcfc13afab93cf67, 0x0244363b345dde0b, 0xf3f21da411334c80, 0x94db2b4ff367c4ac, 0x092385084a80cef7},
/* piles */
{0x745cabcb364d5cba, 0x602db0e5b1d5ea2c, 0xacf2cd467725c449, 0x8b371fe6c0c4c40a, 0x602db0e5b1d5ea2c},
/* joints */
{0x41d2e1eb20b3a0e0, 0x66e7e58c49b4a6c2, 0x1d23061f2b619dc3, 0x818eb2e7f9e56762, 0x66e7e58c49b4a6c2},
/* characters */
{0xe7161285e91126a6, 0xdb315047dc1d97e6, 0xe546a358edb21109, 0x9808e57897a54038, 0xdb315047dc1d97e6},
/* import */
{0x9b61dc55228d5b5d, 0x10d1ed7871f98de5, 0xddf0149e445b2606, 0x558370632248f24f, 0x10d1ed7871f98de5},
/* scripts */
{0x4b94c02935a6737a, 0x0478185724d87f1e, 0x910e1d6f98bbc3ca, 0x69570cc0bf959128, 0x0478185724d87f1e},
