/* Attributes that the C and C++ headers share. */
#ifndef MIXTIDE_EXPORT_H
#define MIXTIDE_EXPORT_H

/** Marks what a shared build exports. */
#define MIXTIDE_API __attribute__((visibility("default")))

/** Marks a function of the audio thread, which RealtimeSanitizer then holds to account. */
#if defined(__cplusplus) && defined(__clang__) && __clang_major__ >= 20
#define MIXTIDE_NONBLOCKING [[clang::nonblocking]]
#else
#define MIXTIDE_NONBLOCKING
#endif

#endif
