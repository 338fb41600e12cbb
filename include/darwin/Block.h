/* Copying and releasing blocks. Unlike <objc/blocks.h>, this declares no Objective-C types. */

#ifndef OBJRT_DARWIN_BLOCK_H
#define OBJRT_DARWIN_BLOCK_H

#ifdef __cplusplus
extern "C" {
#endif

/* Copies a block to the heap, or adds a reference to one that is there. */
void *_Block_copy(const void *block);

/* Takes away a reference that `_Block_copy` gave. */
void _Block_release(const void *block);

/* For a block's copy helper: retains or copies what the block captured. */
void _Block_object_assign(void *destination, const void *object, int flags);

/* For a block's dispose helper: releases what `_Block_object_assign` retained or copied. */
void _Block_object_dispose(const void *object, int flags);

/* Its address is the class of a block on the stack. */
extern void *_NSConcreteStackBlock[32];

/* Its address is the class of a block that captures nothing. */
extern void *_NSConcreteGlobalBlock[32];

#ifdef __cplusplus
}
#endif

#define Block_copy(...) ((__typeof__(__VA_ARGS__))_Block_copy((const void *)(__VA_ARGS__)))
#define Block_release(...) _Block_release((const void *)(__VA_ARGS__))

#endif
