// Finds the words of a string, by ICU's rules.

#ifndef OBJRT_CFSTRINGTOKENIZER_H
#define OBJRT_CFSTRINGTOKENIZER_H

#include <CoreFoundation/CFString.h>

CF_EXTERN_C_BEGIN
CF_IMPLICIT_BRIDGING_ENABLED

typedef struct CF_BRIDGED_MUTABLE_TYPE(id) __CFStringTokenizer *CFStringTokenizerRef;

// Words alone, or also the spaces and punctuation between them.
enum { kCFStringTokenizerUnitWord = 0, kCFStringTokenizerUnitWordBoundary = 4 };

typedef CF_OPTIONS(CFOptionFlags, CFStringTokenizerTokenType) {
    kCFStringTokenizerTokenNone = 0,
    kCFStringTokenizerTokenNormal = 1
};

CFTypeID CFStringTokenizerGetTypeID(void);
// NULL for any other unit.
CFStringTokenizerRef CFStringTokenizerCreate(CFAllocatorRef, CFStringRef string, CFRange range,
                                             CFOptionFlags unit, CFLocaleRef locale);
CFStringTokenizerTokenType CFStringTokenizerAdvanceToNextToken(CFStringTokenizerRef tokenizer);
// Its location is kCFNotFound if there is no token.
CFRange CFStringTokenizerGetCurrentTokenRange(CFStringTokenizerRef tokenizer);

CF_IMPLICIT_BRIDGING_DISABLED
CF_EXTERN_C_END

#endif
