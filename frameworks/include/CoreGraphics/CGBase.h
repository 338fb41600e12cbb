// CGFloat and the geometric structs. They are Base's, so an NSRect is a CGRect.

#ifndef OBJRT_CGBASE_H
#define OBJRT_CGBASE_H

#include <float.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/cdefs.h>

#include <CoreFoundation/CFCGTypes.h>

// Base 1.31 has the edges, but no name for their type.
typedef uint32_t CGRectEdge;

#define CG_INLINE static __inline__
#ifdef __cplusplus
#define CG_EXTERN extern "C"
#else
#define CG_EXTERN extern
#endif

#endif
