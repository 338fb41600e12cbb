// Collections with callbacks of their own, from plain C.
#include <CoreFoundation/CoreFoundation.h>

#include "check.h"

#define WORD(number) ((const void *)(intptr_t)(number))

static int live_copies;

static const void *copy_text(UNUSED CFAllocatorRef allocator, const void *text) {
    live_copies++;
    return strdup(text);
}

static void free_text(UNUSED CFAllocatorRef allocator, const void *text) {
    live_copies--;
    free((void *)text);
}

static Boolean same_text(const void *first, const void *second) { return !strcmp(first, second); }
static CFHashCode first_letter(const void *text) { return *(const char *)text; }

static CFComparisonResult by_text(const void *first, const void *second, UNUSED void *context) {
    return (strcmp(first, second) > 0) - (strcmp(first, second) < 0);
}

static void check_description(CFTypeRef object, CFStringRef expected) {
    CFStringRef description = CFCopyDescription(object);
    CHECK(CFEqual(description, expected));
    CFRelease(description);
}

// Random changes, beside a plain array. Zero is both a key and a value.
static void integer_keys(void) {
    enum { KEYS = 300 };
    int expected[KEYS] = {0}, count = 0;
    CFMutableDictionaryRef dictionary = CFDictionaryCreateMutable(NULL, 0, NULL, NULL);
    for (int step = 0; step < 20000; step++) {
        int key = rand() % KEYS, value = rand() % 3;
        count += !!value - !!expected[key];
        if ((expected[key] = value)) CFDictionarySetValue(dictionary, WORD(key), WORD(value - 1));
        else CFDictionaryRemoveValue(dictionary, WORD(key));
        const void *found = WORD(-1);
        key = rand() % KEYS;
        CHECK_EQUAL(CFDictionaryGetValueIfPresent(dictionary, WORD(key), &found), !!expected[key]);
        CHECK_EQUAL((intptr_t)found, expected[key] - 1);
        CHECK_EQUAL(CFDictionaryGetCount(dictionary), count);
    }
    CFDictionaryRef copy = CFDictionaryCreateCopy(NULL, dictionary);
    CHECK(CFEqual(copy, dictionary));
    CFDictionaryRemoveAllValues(dictionary);
    CFDictionarySetValue(dictionary, WORD(1), WORD(2));
    CHECK(!CFEqual(copy, dictionary) && CFDictionaryGetCount(copy) == count);
    check_description(dictionary, CFSTR("{<0x1> = <0x2>; }"));
    CFRelease(copy);
    CFRelease(dictionary);
}

static void text_keys(void) {
    CFDictionaryKeyCallBacks keys = {0, copy_text, free_text, NULL, same_text, first_letter};
    CFMutableDictionaryRef dictionary = CFDictionaryCreateMutable(NULL, 0, &keys, NULL);
    char key[] = "ab";
    CFDictionaryAddValue(dictionary, key, WORD(1));
    CFDictionaryAddValue(dictionary, key, WORD(2));
    key[1] = 'c';
    CFDictionaryReplaceValue(dictionary, key, WORD(3));
    CHECK(CFDictionaryGetValue(dictionary, "ab") == WORD(1) && !CFDictionaryContainsKey(dictionary, "ac"));
    CFMutableDictionaryRef copy = CFDictionaryCreateMutableCopy(NULL, 0, dictionary);
    CFRelease(dictionary);
    CHECK(CFDictionaryContainsValue(copy, WORD(1)) && live_copies == 1);
    CFRelease(copy);

    CFSetCallBacks members = {0, copy_text, free_text, NULL, same_text, first_letter};
    CFMutableSetRef set = CFSetCreateMutable(NULL, 0, &members);
    CFSetAddValue(set, "ab");
    CFSetAddValue(set, key);
    CFSetSetValue(set, CFSetGetValue(set, "ab"));
    CFSetRemoveValue(set, "ac");
    const void *only;
    CHECK_EQUAL(CFSetGetCount(set), 1);
    CFSetGetValues(set, &only);
    CHECK_TEXT(only, "ab");
    CFRelease(set);
}

static void arrays(void) {
    CFArrayCallBacks callbacks = {0, copy_text, free_text, NULL, same_text};
    CFArrayRef three = CFArrayCreate(NULL, (const void *[]){"c", "a", "b"}, 3, &callbacks);
    CFMutableArrayRef array = CFArrayCreateMutableCopy(NULL, 0, three);
    CHECK(CFEqual(array, three));
    for (int i = 0; i < 3; i++) CFArrayAppendArray(array, three, CFRangeMake(0, 3));
    CFArraySetValueAtIndex(array, 12, "d");
    CFRange all = {0, 13};
    CFArraySortValues(array, all, by_text, NULL);
    CHECK_EQUAL(CFArrayBSearchValues(array, all, "bb", by_text, NULL), 8);
    CHECK_EQUAL(CFArrayGetLastIndexOfValue(array, all, "b"), 7);
    CHECK_EQUAL(CFArrayGetCountOfValue(array, all, "c"), 4);
    CFArrayReplaceValues(array, CFRangeMake(1, 11), (const void *[]){"x"}, 1);
    CFArrayExchangeValuesAtIndices(array, 0, 2);
    CHECK_TEXT(CFArrayGetValueAtIndex(array, 0), "d");
    CHECK_EQUAL(live_copies, 6);
    CFRelease(array);
    CFRelease(three);

    CFArrayRef words = CFArrayCreate(NULL, (const void *[]){NULL, WORD(17)}, 2, NULL);
    check_description(words, CFSTR("(<0x0>, <0x11>)"));
    CFRelease(words);
}

static void heaps(void) {
    CFBinaryHeapRef heap = CFBinaryHeapCreate(NULL, 0, NULL, NULL);
    for (int i = 0; i < 100; i++) CFBinaryHeapAddValue(heap, WORD(i * 37 % 100));
    const void *sorted[100], *least;
    CFBinaryHeapGetValues(heap, sorted);
    for (int i = 0; i < 100; i++) {
        CHECK(CFBinaryHeapGetMinimumIfPresent(heap, &least) && least == WORD(i) && sorted[i] == least);
        CFBinaryHeapRemoveMinimumValue(heap);
    }
    CHECK(!CFBinaryHeapGetMinimumIfPresent(heap, &least));
    CFRelease(heap);

    static const CFStringRef pear = CFSTR("pear");
    heap = CFBinaryHeapCreate(NULL, 0, &kCFStringBinaryHeapCallBacks, NULL);
    CFBinaryHeapAddValue(heap, CFSTR("quinçe"));
    CFBinaryHeapAddValue(heap, pear);
    CHECK(CFBinaryHeapGetMinimum(heap) == pear && CFGetTypeID(heap) == CFBinaryHeapGetTypeID());
    CFRelease(heap);
}

int main(void) {
    integer_keys();
    text_keys();
    arrays();
    heaps();
    CHECK_EQUAL(live_copies, 0);
}
