// Sets. The functions take any NSSet. One that they make is an NSSet that holds its values as its
// callbacks say; with NULL callbacks, any pointers or integers.

#ifndef OBJRT_CFSET_H
#define OBJRT_CFSET_H

#include <CoreFoundation/CFBase.h>

CF_EXTERN_C_BEGIN
CF_IMPLICIT_BRIDGING_ENABLED

typedef const struct CF_BRIDGED_TYPE(NSSet) __CFSet *CFSetRef;
typedef struct CF_BRIDGED_MUTABLE_TYPE(NSMutableSet) __CFSet *CFMutableSetRef;

typedef const void *(*CFSetRetainCallBack)(CFAllocatorRef allocator, const void *value);
typedef void (*CFSetReleaseCallBack)(CFAllocatorRef allocator, const void *value);
typedef CFStringRef (*CFSetCopyDescriptionCallBack)(const void *value);
typedef Boolean (*CFSetEqualCallBack)(const void *first, const void *second);
typedef CFHashCode (*CFSetHashCallBack)(const void *value);
typedef void (*CFSetApplierFunction)(const void *value, void *context);

typedef struct {
    CFIndex version;
    CFSetRetainCallBack retain;
    CFSetReleaseCallBack release;
    CFSetCopyDescriptionCallBack copyDescription;
    CFSetEqualCallBack equal;
    CFSetHashCallBack hash;
} CFSetCallBacks;

extern const CFSetCallBacks kCFTypeSetCallBacks, kCFCopyStringSetCallBacks;

CFTypeID CFSetGetTypeID(void);
CFSetRef CFSetCreate(CFAllocatorRef, const void **values, CFIndex count, const CFSetCallBacks *);
CFSetRef CFSetCreateCopy(CFAllocatorRef, CFSetRef set);
CFMutableSetRef CFSetCreateMutable(CFAllocatorRef, CFIndex capacity, const CFSetCallBacks *);
CFMutableSetRef CFSetCreateMutableCopy(CFAllocatorRef, CFIndex capacity, CFSetRef set);

CFIndex CFSetGetCount(CFSetRef set);
CFIndex CFSetGetCountOfValue(CFSetRef set, const void *value);
Boolean CFSetContainsValue(CFSetRef set, const void *value);
const void *CFSetGetValue(CFSetRef set, const void *value);
Boolean CFSetGetValueIfPresent(CFSetRef set, const void *candidate, const void **value);
void CFSetGetValues(CFSetRef set, const void **values);
void CFSetApplyFunction(CFSetRef set, CFSetApplierFunction applier, void *context);

// Add does nothing if an equal value is there, and Replace nothing if none is.
void CFSetSetValue(CFMutableSetRef set, const void *value);
void CFSetAddValue(CFMutableSetRef set, const void *value);
void CFSetReplaceValue(CFMutableSetRef set, const void *value);
void CFSetRemoveValue(CFMutableSetRef set, const void *value);
void CFSetRemoveAllValues(CFMutableSetRef set);

CF_IMPLICIT_BRIDGING_DISABLED
CF_EXTERN_C_END

#endif
