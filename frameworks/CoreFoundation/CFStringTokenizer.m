// Words, from ICU's break iterator.

#include <unicode/ubrk.h>

#import "bridge.h"

@interface ObjrtCFTokenizer : NSObject {
@public
    UChar *text; // That of the range alone.
    UBreakIterator *breaks;
    CFIndex offset;
    bool givesGaps;
    CFRange token;
}
@end

@implementation ObjrtCFTokenizer

- (void)dealloc {
    ubrk_close(breaks);
    free(text);
    [super dealloc];
}

@end

CFTypeID CFStringTokenizerGetTypeID(void) { return (CFTypeID)ObjrtCFTokenizer.class; }

CFStringTokenizerRef CFStringTokenizerCreate(ALLOCATOR, CFStringRef string, CFRange range, CFOptionFlags unit,
                                             CFLocaleRef locale) {
    if (unit != kCFStringTokenizerUnitWord && unit != kCFStringTokenizerUnitWordBoundary) return NULL;
    check_range(range, MIN(CFStringGetLength(string), INT32_MAX));
    @autoreleasepool {
        ObjrtCFTokenizer *tokenizer = [[ObjrtCFTokenizer new] autorelease];
        tokenizer->text = resize(NULL, range.length, sizeof(UChar));
        CFStringGetCharacters(string, range, tokenizer->text);
        UErrorCode status = U_ZERO_ERROR;
        const char *language = [(id)CFLocaleGetIdentifier(locale) UTF8String];
        tokenizer->breaks = ubrk_open(UBRK_WORD, language, tokenizer->text, (int32_t)range.length, &status);
        tokenizer->offset = range.location;
        tokenizer->givesGaps = unit == kCFStringTokenizerUnitWordBoundary;
        tokenizer->token = CFRangeMake(kCFNotFound, 0);
        return U_SUCCESS(status) ? (CFStringTokenizerRef)[tokenizer retain] : NULL;
    }
}

CFStringTokenizerTokenType CFStringTokenizerAdvanceToNextToken(CFStringTokenizerRef given) {
    ObjrtCFTokenizer *tokenizer = (id)given;
    UBreakIterator *breaks = tokenizer->breaks;
    for (int32_t start = ubrk_current(breaks), end; (end = ubrk_next(breaks)) != UBRK_DONE; start = end) {
        if (!tokenizer->givesGaps && ubrk_getRuleStatus(breaks) < UBRK_WORD_NONE_LIMIT) continue;
        tokenizer->token = CFRangeMake(tokenizer->offset + start, end - start);
        return kCFStringTokenizerTokenNormal;
    }
    tokenizer->token = CFRangeMake(kCFNotFound, 0);
    return kCFStringTokenizerTokenNone;
}

CFRange CFStringTokenizerGetCurrentTokenRange(CFStringTokenizerRef tokenizer) {
    return ((ObjrtCFTokenizer *)tokenizer)->token;
}
