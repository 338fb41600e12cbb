/* GCC reads this first. CMake gives a .m or .mm file to the compiler of C or C++ unless the project
 * enables Objective-C, and GCC would compile it for another ABI. */
#ifdef __OBJC__
#error "objrt needs clang for this file: enable the languages OBJC and OBJCXX in project()"
#endif
