/* Attributes that the C and C++ headers share. */
#ifndef MIXTIDE_EXPORT_H
#define MIXTIDE_EXPORT_H

/** Marks what a shared build exports. That is only functions, which a program calls in a DLL without
    dllimport, so it defines nothing whichever way it links. */
#if !defined(_WIN32)
#define MIXTIDE_API __attribute__((visibility("default")))
#elif defined(MIXTIDE_BUILDING_DLL)
#define MIXTIDE_API __declspec(dllexport)
#else
#define MIXTIDE_API
#endif

/** Marks a function of the audio thread, which RealtimeSanitizer then holds to account. */
#if defined(__cplusplus) && defined(__clang__) && __clang_major__ >= 20
#define MIXTIDE_NONBLOCKING [[clang::nonblocking]]
#else
#define MIXTIDE_NONBLOCKING
#endif

#endif
