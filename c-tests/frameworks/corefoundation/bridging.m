// CoreFoundation's objects are Foundation's, and ARC knows who owns them.
#import <Foundation/Foundation.h>

#include "check.h"

#define CHECK_OWNED(created, expected) CHECK([CFBridgingRelease(created) isEqual:expected])
#define CHECK_RAISES(...)              \
    @try {                             \
        __VA_ARGS__;                   \
        FAIL("%s", #__VA_ARGS__);      \
    } @catch (UNUSED NSException *e) { \
    }

typedef CF_ENUM(int8_t, Small) { SmallOne = 1 };
_Static_assert(sizeof(Small) == 1, "CF_ENUM has its type");

static void identities(void) {
    CHECK((id)kCFNull == NSNull.null);
    CHECK(kCFBooleanTrue == (__bridge CFTypeRef) @YES && kCFBooleanFalse == (__bridge CFTypeRef) @NO);
    CHECK([(NSString *)CFSTR("é") isEqual:@"é"]);
    NSArray *objects = @[ @YES, @1, NSDecimalNumber.one, @"a", @"a".mutableCopy, @[], @{}, NSDate.date ];
    CFTypeID types[] = {CFBooleanGetTypeID(),    CFNumberGetTypeID(), CFNumberGetTypeID(),
                        CFStringGetTypeID(),     CFStringGetTypeID(), CFArrayGetTypeID(),
                        CFDictionaryGetTypeID(), CFDateGetTypeID()};
    for (int i = 0; i < 8; i++) CHECK(CFGetTypeID((CFTypeRef)objects[i]) == types[i]);
    CHECK(CFBooleanGetTypeID() != CFNumberGetTypeID());
}

static void ownership(void) {
    __weak id weak;
    CFTypeRef owned;
    CFMutableDictionaryRef dictionary =
        CFDictionaryCreateMutable(NULL, 0, &kCFTypeDictionaryKeyCallBacks, &kCFTypeDictionaryValueCallBacks);
    @autoreleasepool {
        id uncopyable = [NSObject new];
        weak = uncopyable;
        owned = CFBridgingRetain(uncopyable);
        CFDictionarySetValue(dictionary, owned, owned);
    }
    CHECK_EQUAL(CFGetRetainCount(owned), 3);
    CFRelease(dictionary);
    @autoreleasepool {
        CFAutorelease(owned);
        CHECK(weak);
    }
    CHECK(!weak);
}

static void add_length(const void *key, UNUSED const void *value, void *total) {
    *(CFIndex *)total += CFStringGetLength(key);
}

static void collections(void) {
    CFDictionaryRef original = CFAutorelease(CFBridgingRetain(@{@"a" : @1}));
    NSMutableDictionary *dictionary = CFBridgingRelease(CFDictionaryCreateMutableCopy(NULL, 0, original));
    NSMutableString *key = @"bc".mutableCopy;
    dictionary[key] = @2;
    [key setString:@""];
    CHECK([dictionary isEqual:@{@"a" : @1, @"bc" : @2}] && [@{@"a" : @1, @"bc" : @2} isEqual:dictionary]);
    CHECK([[NSKeyedUnarchiver unarchiveObjectWithData:[NSKeyedArchiver archivedDataWithRootObject:dictionary]]
        isEqual:dictionary]);
    CHECK_RAISES(for (id each in dictionary) dictionary[each] = nil);
    CHECK_RAISES([dictionary.copy removeAllObjects]);
    CFIndex total = 0;
    CFDictionaryApplyFunction((CFDictionaryRef) @{@"a" : @1, @"bc" : @2}, add_length, &total);
    CHECK_EQUAL(total, 3);

    NSMutableArray *array = CFBridgingRelease(CFArrayCreateMutable(NULL, 0, &kCFTypeArrayCallBacks));
    [array addObjectsFromArray:@[ @3, @1, @2 ]];
    [array sortUsingSelector:@selector(compare:)];
    CHECK([array isEqual:@[ @1, @2, @3 ]] && [array.description isEqual:@[ @1, @2, @3 ].description]);
    CHECK_RAISES(CFArrayGetValueAtIndex((CFArrayRef)array, 3));
    array = @[ @3, @1, @2 ].mutableCopy;
    CFArraySortValues((CFMutableArrayRef)array, CFRangeMake(0, 2), (CFComparatorFunction)CFNumberCompare,
                      NULL);
    CHECK([array isEqual:@[ @1, @3, @2 ]]);

    NSMutableSet *set = CFBridgingRelease(CFSetCreateMutable(NULL, 0, &kCFTypeSetCallBacks));
    [set addObjectsFromArray:array];
    [set intersectSet:[NSSet setWithObjects:@2, @9, nil]];
    CHECK([set.allObjects isEqual:@[ @2 ]] &&
          CFSetContainsValue((CFSetRef)[NSSet setWithSet:set], (CFTypeRef) @2));
}

static void numbers(void) {
    int integer;
    float single;
    CHECK(CFNumberGetValue((CFNumberRef) @-7.0, kCFNumberIntType, &integer) && integer == -7);
    CHECK(!CFNumberGetValue((CFNumberRef) @2.5, kCFNumberIntType, &integer) && integer == 2);
    CHECK(!CFNumberGetValue((CFNumberRef) @(1L << 40), kCFNumberIntType, &integer));
    CHECK(!CFNumberGetValue((CFNumberRef) @0.1, kCFNumberFloatType, &single) && single == 0.1f);
    CHECK_OWNED(CFNumberCreate(NULL, kCFNumberSInt8Type, &(SInt8){-3}), @-3);
    CHECK(CFNumberIsFloatType(kCFNumberNaN) && !CFNumberIsFloatType((CFNumberRef) @1));
    CHECK_EQUAL(CFNumberCompare((CFNumberRef) @(ULLONG_MAX), (CFNumberRef) @-1, NULL), kCFCompareGreaterThan);
    CHECK_EQUAL(CFConvertDoubleHostToSwapped(1).v, 0xf03f);
}

static void strings(void) {
    CFStringRef text = CFSTR("aé😀");
    char bytes[16];
    CFIndex used;
    CHECK(CFStringGetCString(text, bytes, 8, kCFStringEncodingUTF8));
    CHECK_TEXT(bytes, "aé😀");
    CHECK(!CFStringGetCString(text, bytes, 7, kCFStringEncodingUTF8));
    CFRange all = {0, 4};
    CHECK_EQUAL(CFStringGetBytes(text, all, kCFStringEncodingISOLatin1, 0, false, NULL, 0, &used), 2);
    CHECK_EQUAL(CFStringGetBytes(text, all, kCFStringEncodingASCII, '?', false, (UInt8 *)bytes, 16, &used),
                4);
    CHECK(used == 3 && !memcmp(bytes, "a??", 3));
    for (NSNumber *each in
         @[ @(kCFStringEncodingUTF16), @(kCFStringEncodingUTF16BE), @(kCFStringEncodingUTF32) ]) {
        CFDataRef data = CFAutorelease(CFStringCreateExternalRepresentation(NULL, text, each.intValue, 0));
        CHECK_OWNED(CFStringCreateFromExternalRepresentation(NULL, data, each.intValue), @"aé😀");
    }
    CHECK(!CFStringCreateWithCString(NULL, "\xff", kCFStringEncodingUTF8));
    CHECK_TEXT(CFStringGetCStringPtr(CFSTR("plain"), kCFStringEncodingUTF8), "plain");
    CHECK(!CFStringGetCStringPtr(text, kCFStringEncodingUTF8) && CFStringGetCharactersPtr(text)[1] == 0xe9);

    CFMutableStringRef built = CFStringCreateMutable(NULL, 0);
    CFStringAppendFormat(built, NULL, CFSTR(" %d%@"), 1, CFSTR("-"));
    for (int i = 0; i < 4; i++) CFStringAppendCharacters(built, CFStringGetCharactersPtr(text) + i, 1);
    CFStringTrimWhitespace(built);
    CHECK_EQUAL(CFStringFind(built, CFSTR("A"), kCFCompareCaseInsensitive).location, 2);
    CHECK_EQUAL(CFStringFind(built, CFSTR("A"), 0).location, kCFNotFound);
    CHECK_OWNED(built, @"1-aé😀");
    CHECK_EQUAL(CFStringCompare(CFSTR("a10"), CFSTR("a9"), kCFCompareNumerically), kCFCompareGreaterThan);

    CHECK_EQUAL(CFStringConvertIANACharSetNameToEncoding(CFSTR("ISO-8859-1")), kCFStringEncodingISOLatin1);
    CHECK_EQUAL(CFStringConvertIANACharSetNameToEncoding(CFSTR("none")), kCFStringEncodingInvalidId);
    CHECK(CFEqual(CFStringConvertEncodingToIANACharSetName(kCFStringEncodingUTF8), CFSTR("utf-8")));

    CHECK_OWNED(CFURLCreateStringByAddingPercentEscapes(NULL, CFSTR("a b&#😀%"), CFSTR("#"), CFSTR("&"),
                                                        kCFStringEncodingUTF8), @"a%20b%26#%F0%9F%98%80%25");
    CHECK_OWNED(CFURLCreateStringByReplacingPercentEscapes(NULL, CFSTR("%c3%A9%20%26"), CFSTR("&")),
                @"é %26");
    CHECK(!CFURLCreateStringByReplacingPercentEscapes(NULL, CFSTR("%2"), CFSTR("")));
}

static void languages(void) {
    CFMutableStringRef text = CFStringCreateMutableCopy(NULL, 0, CFSTR("It's, 中 I"));
    CFLocaleRef turkish = CFAutorelease(CFLocaleCreate(NULL, CFSTR("tr")));
    CFStringTokenizerRef words = CFStringTokenizerCreate(NULL, text, CFRangeMake(1, 6), 0, turkish);
    NSMutableArray *found = [NSMutableArray array];
    while (CFStringTokenizerAdvanceToNextToken(words)) {
        CFRange word = CFStringTokenizerGetCurrentTokenRange(words);
        [found addObject:CFBridgingRelease(CFStringCreateWithSubstring(NULL, text, word))];
    }
    CFRelease(words);
    CHECK([found isEqual:@[ @"t's", @"中" ]]);
    CHECK(CFStringTransform(text, NULL, kCFStringTransformMandarinLatin, false));
    CHECK(CFStringTransform(text, NULL, kCFStringTransformStripDiacritics, false));
    CFStringLowercase(text, turkish);
    CHECK_OWNED(text, @"ıt's, zhong ı");
}

static void other_values(void) {
    CFMutableDataRef data = CFDataCreateMutable(NULL, 0);
    CFDataAppendBytes(data, (const UInt8 *)"abcd", 4);
    CFDataDeleteBytes(data, CFRangeMake(1, 2));
    CHECK_OWNED(data, [NSData dataWithBytes:"ad" length:2]);
    CHECK_OWNED(CFDateCreate(NULL, -kCFAbsoluteTimeIntervalSince1970),
                [NSDate dateWithTimeIntervalSince1970:0]);
    CFUUIDRef uuid = CFUUIDCreate(NULL);
    CHECK_OWNED(CFUUIDCreateFromString(NULL, CFAutorelease(CFUUIDCreateString(NULL, uuid))),
                (__bridge id)uuid);
    CFRelease(uuid);
}

int main(void) {
    @autoreleasepool {
        identities();
        ownership();
        collections();
        numbers();
        strings();
        languages();
        other_values();
    }
}
