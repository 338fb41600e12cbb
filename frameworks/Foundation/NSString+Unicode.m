// Case, folding and order by the rules of a language. ICU does the work, as it does for Base.

#import <Foundation/Foundation.h>
#import <unicode/ucol.h>
#import <unicode/ustring.h>
#import <unicode/utrans.h>

// The string's characters, in an autoreleased buffer with room for `capacity`.
static UChar *charactersOf(NSString *string, NSUInteger capacity) {
    UChar *characters = [NSMutableData dataWithLength:(capacity + 1) * sizeof(UChar)].mutableBytes;
    [string getCharacters:characters range:NSMakeRange(0, string.length)];
    return characters;
}

// `change` rewrites the characters in place and returns their new count. It is run again with more
// room for as long as it overflows.
static NSString *rewritten(NSString *string, int32_t (^change)(UChar *, int32_t capacity, UErrorCode *)) {
    for (NSUInteger capacity = string.length + 16; capacity <= INT32_MAX; capacity *= 2) {
        UErrorCode status = U_ZERO_ERROR;
        UChar *characters = charactersOf(string, capacity);
        int32_t length = change(characters, (int32_t)capacity, &status);
        if (U_SUCCESS(status)) return [NSString stringWithCharacters:characters length:length];
        if (status != U_BUFFER_OVERFLOW_ERROR) break;
    }
    return nil;
}

typedef int32_t CaseMapping(UChar *, int32_t, const UChar *, int32_t, const char *locale, UErrorCode *);

static NSString *mapped(NSString *string, CaseMapping *mapping, NSLocale *locale) {
    const char *language = locale.localeIdentifier.UTF8String ?: "";
    return rewritten(string, ^(UChar *text, int32_t capacity, UErrorCode *status) {
        return mapping(text, capacity, text, (int32_t)string.length, language, status);
    });
}

static int32_t toTitle(UChar *to, int32_t capacity, const UChar *from, int32_t length, const char *locale,
                       UErrorCode *status) {
    return u_strToTitle(to, capacity, from, length, NULL, locale, status);
}

static int32_t foldCase(UChar *to, int32_t capacity, const UChar *from, int32_t length, const char *locale,
                        UErrorCode *status) {
    BOOL turkic = !strncmp(locale, "tr", 2) || !strncmp(locale, "az", 2);
    return u_strFoldCase(to, capacity, from, length, turkic ? U_FOLD_CASE_EXCLUDE_SPECIAL_I : 0, status);
}

static BOOL containsFolded(NSString *string, NSString *part, NSStringCompareOptions options) {
    NSLocale *locale = NSLocale.currentLocale;
    return [[string stringByFoldingWithOptions:options locale:locale]
        containsString:[part stringByFoldingWithOptions:options locale:locale]];
}

@implementation NSString (Unicode)

- (NSString *)uppercaseStringWithLocale:(NSLocale *)locale {
    return mapped(self, u_strToUpper, locale);
}

- (NSString *)lowercaseStringWithLocale:(NSLocale *)locale {
    return mapped(self, u_strToLower, locale);
}

- (NSString *)capitalizedStringWithLocale:(NSLocale *)locale {
    return mapped(self, toTitle, locale);
}

- (NSString *)localizedUppercaseString {
    return [self uppercaseStringWithLocale:NSLocale.currentLocale];
}

- (NSString *)localizedLowercaseString {
    return [self lowercaseStringWithLocale:NSLocale.currentLocale];
}

- (NSString *)localizedCapitalizedString {
    return [self capitalizedStringWithLocale:NSLocale.currentLocale];
}

- (NSString *)stringByApplyingTransform:(NSString *)transform reverse:(BOOL)reverse {
    UErrorCode opened = U_ZERO_ERROR;
    UTransliterator *rules = utrans_openU(charactersOf(transform, transform.length), -1,
                                          reverse ? UTRANS_REVERSE : UTRANS_FORWARD, NULL, 0, NULL, &opened);
    if (U_FAILURE(opened)) return nil;
    NSString *result = rewritten(self, ^(UChar *text, int32_t capacity, UErrorCode *status) {
        int32_t length = (int32_t)self.length, limit = length;
        utrans_transUChars(rules, text, &length, capacity, 0, &limit, status);
        return length;
    });
    utrans_close(rules);
    return result;
}

- (NSString *)stringByFoldingWithOptions:(NSStringCompareOptions)options locale:(NSLocale *)locale {
    NSString *text = [[self copy] autorelease];
    if (options & NSCaseInsensitiveSearch) text = mapped(text, foldCase, locale);
    if (options & NSWidthInsensitiveSearch)
        text = [text stringByApplyingTransform:@"[[:dt=Wide:][:dt=Narrow:]] NFKC" reverse:NO];
    if (!(options & NSDiacriticInsensitiveSearch)) return text;
    NSArray *bases = [text.decomposedStringWithCanonicalMapping
        componentsSeparatedByCharactersInSet:NSCharacterSet.nonBaseCharacterSet];
    return [bases componentsJoinedByString:@""].precomposedStringWithCanonicalMapping;
}

- (BOOL)localizedCaseInsensitiveContainsString:(NSString *)string {
    return containsFolded(self, string, NSCaseInsensitiveSearch);
}

- (BOOL)localizedStandardContainsString:(NSString *)string {
    return containsFolded(self, string, NSCaseInsensitiveSearch | NSDiacriticInsensitiveSearch);
}

- (NSComparisonResult)localizedStandardCompare:(NSString *)string {
    // The POSIX locale's order is that of ASCII, which is no language's.
    NSString *language = [NSLocale.currentLocale objectForKey:NSLocaleLanguageCode];
    UErrorCode status = U_ZERO_ERROR;
    UCollator *collator = ucol_open(language.UTF8String ?: "", &status);
    ucol_setAttribute(collator, UCOL_NUMERIC_COLLATION, UCOL_ON, &status);
    NSAssert(U_SUCCESS(status), @"ICU has no collator: %s", u_errorName(status));
    UCollationResult order = ucol_strcoll(collator, charactersOf(self, self.length), (int32_t)self.length,
                                          charactersOf(string, string.length), (int32_t)string.length);
    ucol_close(collator);
    return order == UCOL_EQUAL ? [self compare:string] : (NSComparisonResult)order;
}

@end
