// Base's header of this name. As in Apple's, `bytes` and `mutableBytes` say that they point into their
// receiver, so ARC keeps that alive until the pool is popped.

#import <Foundation/NSObject.h>
#import <Foundation/NSRange.h>
#import <Foundation/NSSerialization.h>

// The attribute is ignored, with a warning, on each method that returns no plain pointer.
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wignored-attributes"
#pragma clang attribute push(__attribute__((objc_returns_inner_pointer)), apply_to = objc_method)
#include_next <Foundation/NSData.h>
#pragma clang attribute pop
#pragma clang diagnostic pop
