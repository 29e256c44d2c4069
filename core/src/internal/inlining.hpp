#pragma once

// The game's commonest calls are forced into straight code, except in a build for size, such as the
// browser's.
#ifdef __OPTIMIZE_SIZE__
#define MIXTIDE_INLINE
#define MIXTIDE_FLATTEN
#else
#define MIXTIDE_INLINE [[gnu::always_inline]]
#define MIXTIDE_FLATTEN [[gnu::flatten]]
#endif
