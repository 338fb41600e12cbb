// Numbers and booleans.

#import "bridge.h"

SET_AT_LOAD(kCFBooleanTrue);
SET_AT_LOAD(kCFBooleanFalse);
SET_AT_LOAD(kCFNumberPositiveInfinity);
SET_AT_LOAD(kCFNumberNegativeInfinity);
SET_AT_LOAD(kCFNumberNaN);

__attribute__((constructor)) static void set_constants(void) {
    kCFBooleanTrueStorage = [@YES retain];
    kCFBooleanFalseStorage = [@NO retain];
    kCFNumberPositiveInfinityStorage = [[NSNumber alloc] initWithDouble:INFINITY];
    kCFNumberNegativeInfinityStorage = [[NSNumber alloc] initWithDouble:-INFINITY];
    kCFNumberNaNStorage = [[NSNumber alloc] initWithDouble:NAN];
}

CFTypeID CFBooleanGetTypeID(void) { return (CFTypeID)[(id)kCFBooleanTrue class]; }
Boolean CFBooleanGetValue(CFBooleanRef boolean) { return [(id)boolean boolValue]; }

CFTypeID CFNumberGetTypeID(void) { return (CFTypeID)NSNumber.class; }

// The size of each type, which is negative for floating point.
static int size_of(CFNumberType type) {
    static const signed char sizes[] = {
        [kCFNumberSInt8Type] = 1,    [kCFNumberCharType] = 1,     [kCFNumberSInt16Type] = 2,
        [kCFNumberShortType] = 2,    [kCFNumberSInt32Type] = 4,   [kCFNumberIntType] = 4,
        [kCFNumberSInt64Type] = 8,   [kCFNumberLongType] = 8,     [kCFNumberLongLongType] = 8,
        [kCFNumberCFIndexType] = 8,  [kCFNumberNSIntegerType] = 8, [kCFNumberFloat32Type] = -4,
        [kCFNumberFloatType] = -4,   [kCFNumberFloat64Type] = -8, [kCFNumberDoubleType] = -8,
        [kCFNumberCGFloatType] = -8,
    };
    if (type < 1 || type > kCFNumberMaxType)
        [NSException raise:NSInvalidArgumentException format:@"%ld is not a CFNumberType", (long)type];
    return sizes[type];
}

CFNumberRef CFNumberCreate(ALLOCATOR, CFNumberType type, const void *value) {
    switch (size_of(type)) {
    case 1: RETURN_OWNED(@(*(const SInt8 *)value + 0))
    case 2: RETURN_OWNED(@(*(const SInt16 *)value))
    case 4: RETURN_OWNED(@(*(const SInt32 *)value))
    case 8: RETURN_OWNED(@(*(const SInt64 *)value))
    case -4: RETURN_OWNED(@(*(const float *)value))
    default: RETURN_OWNED(@(*(const double *)value))
    }
}

// CoreFoundation's integers are signed, so an unsigned one takes the next size.
CFNumberType CFNumberGetType(CFNumberRef number) {
    if (CFGetTypeID(number) == CFBooleanGetTypeID()) return kCFNumberCharType;
    switch (*[(NSNumber *)number objCType]) {
    case 'c': return kCFNumberSInt8Type;
    case 'C':
    case 's': return kCFNumberSInt16Type;
    case 'S':
    case 'i': return kCFNumberSInt32Type;
    case 'f': return kCFNumberFloat32Type;
    case 'd': return kCFNumberFloat64Type;
    default: return kCFNumberSInt64Type;
    }
}

CFIndex CFNumberGetByteSize(CFNumberRef number) { return abs(size_of(CFNumberGetType(number))); }
Boolean CFNumberIsFloatType(CFNumberRef number) { return size_of(CFNumberGetType(number)) < 0; }

// A long double holds every 64-bit integer and every double.
static long double exact_value(CFNumberRef number) {
    switch (*[(NSNumber *)number objCType]) {
    case 'f':
    case 'd': return [(id)number doubleValue];
    case 'L':
    case 'Q': return [(id)number unsignedLongLongValue];
    default: return [(id)number longLongValue];
    }
}

Boolean CFNumberGetValue(CFNumberRef number, CFNumberType type, void *value) {
    long double exact = exact_value(number), stored;
    // An unsigned number keeps its bits. One in floating point stops at the ends of the range.
    SInt64 integer = [(id)number longLongValue];
    if (CFNumberIsFloatType(number)) integer = isnan(exact) ? 0 : fmaxl(LLONG_MIN, fminl(exact, LLONG_MAX));
    UInt64 ignored;
    if (!value) value = &ignored;
    switch (size_of(type)) {
    case 1: stored = *(SInt8 *)value = (SInt8)integer; break;
    case 2: stored = *(SInt16 *)value = (SInt16)integer; break;
    case 4: stored = *(SInt32 *)value = (SInt32)integer; break;
    case 8: stored = *(SInt64 *)value = integer; break;
    case -4: stored = *(float *)value = (float)exact; break;
    default: stored = *(double *)value = (double)exact;
    }
    return stored == exact || (isnan(stored) && isnan(exact));
}

// As on Darwin, NaN lies between the negative numbers and the positive ones, and -0 is less than 0.
CFComparisonResult CFNumberCompare(CFNumberRef first, CFNumberRef second, __unused void *context) {
    long double a = exact_value(first), b = exact_value(second);
    if (isnan(a) && isnan(b)) return kCFCompareEqualTo;
    if (isnan(a)) return signbit(b) ? kCFCompareGreaterThan : kCFCompareLessThan;
    if (isnan(b)) return signbit(a) ? kCFCompareLessThan : kCFCompareGreaterThan;
    return a == b ? !!signbit(b) - !!signbit(a) : (a > b) - (a < b);
}
