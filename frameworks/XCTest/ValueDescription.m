// Writes the C values of a failed comparison.

#import <XCTest/XCTestAssertionsImpl.h>
#import <float.h>
#import <objc/runtime.h>

// Six digits, as at Apple, and more where those would not tell the number from its neighbours.
static NSString *describeReal(long double number, char type) {
    char text[64];
    for (int digits = 6; digits <= LDBL_DECIMAL_DIG; digits++) {
        snprintf(text, sizeof text, "%.*Lg", digits, number);
        long double read = strtold(text, NULL);
        if (number == (type == 'f' ? (float)read : type == 'd' ? (double)read : read)) break;
    }
    return @(text);
}

static NSString *describeBytes(const unsigned char *bytes, size_t size) {
    NSMutableString *text = [NSMutableString string];
    for (size_t i = 0; i < size; i++) [text appendFormat:i && i % 4 == 0 ? @" %02x" : @"%02x", bytes[i]];
    return [NSString stringWithFormat:@"<%@>", text];
}

#define AS(type) (*(type const *)value)

NSString *objrt_xct_describeValue(const void *value, const char *type, size_t size) {
    type += strspn(type, "rnNoORVA");
    switch (*type) {
    case 'c': return @((int)AS(signed char)).stringValue;
    case 's': return @(AS(short)).stringValue;
    case 'i': return @(AS(int)).stringValue;
    case 'l':
    case 'q': return @(size == sizeof(int) ? AS(int) : AS(long long)).stringValue;
    case 'B':
    case 'C': return @((int)AS(unsigned char)).stringValue;
    case 'S': return @(AS(unsigned short)).stringValue;
    case 'I': return @(AS(unsigned)).stringValue;
    case 'L':
    case 'Q': return @(size == sizeof(int) ? AS(unsigned) : AS(unsigned long long)).stringValue;
    case 'f': return describeReal(AS(float), *type);
    case 'd': return describeReal(AS(double), *type);
    case 'D': return describeReal(AS(long double), *type);
    case ':': return AS(SEL) ? NSStringFromSelector(AS(SEL)) : @"(null)";
    case '#': return @(class_getName(AS(__unsafe_unretained Class)));
    // Addresses were compared, and what is at them may not be there to read.
    case '@':
    case '*':
    case '^': return [NSString stringWithFormat:@"0x%lx", AS(unsigned long)];
    default: return describeBytes(value, size);
    }
}

NSString *_XCTDescriptionForValue(NSValue *value) {
    NSUInteger size;
    NSGetSizeAndAlignment(value.objCType, &size, NULL);
    NS_VALID_UNTIL_END_OF_SCOPE NSMutableData *bytes = [NSMutableData dataWithLength:size];
    [value getValue:bytes.mutableBytes];
    return objrt_xct_describeValue(bytes.bytes, value.objCType, size);
}
