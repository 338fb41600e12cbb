// Encodes part of a string into the caller's buffer, and decodes a file.

#import "errors.h"
#import "overriding.h"

// UTF-16 and UTF-32 without a named byte order are the machine's, and Base starts them with a mark.
static NSStringEncoding unmarked(NSStringEncoding encoding) {
    BOOL little = NSHostByteOrder() == NS_LittleEndian;
    if (encoding == NSUTF16StringEncoding)
        return little ? NSUTF16LittleEndianStringEncoding : NSUTF16BigEndianStringEncoding;
    if (encoding == NSUTF32StringEncoding)
        return little ? NSUTF32LittleEndianStringEncoding : NSUTF32BigEndianStringEncoding;
    return encoding;
}

static BOOL splitsPair(NSString *string, NSUInteger index) {
    return index > 0 && index < string.length && ([string characterAtIndex:index] & 0xFC00) == 0xDC00 &&
           ([string characterAtIndex:index - 1] & 0xFC00) == 0xD800;
}

@implementation NSString (Bytes)

// Base 1.31 gives no error for a file that it cannot read.
- (id)initWithContentsOfFile:(NSString *)path encoding:(NSStringEncoding)encoding error:(NSError **)error {
    NSData *data = [NSData dataWithContentsOfFile:path options:0 error:error];
    if (!data) {
        [self release];
        return nil;
    }
    self = [self initWithData:data encoding:encoding];
    if (!self) objrt_fail(error, NSFileReadInapplicableStringEncodingError, @"the file has another encoding");
    return self;
}

- (BOOL)getBytes:(void *)buffer
         maxLength:(NSUInteger)maxLength
        usedLength:(NSUInteger *)usedLength
          encoding:(NSStringEncoding)encoding
           options:(NSStringEncodingConversionOptions)options
             range:(NSRange)range
    remainingRange:(NSRange *)remainingRange {
    NSString *text = [self substringWithRange:range];
    BOOL lossy = (options & NSStringEncodingConversionAllowLossy) != 0;
    if (!(options & NSStringEncodingConversionExternalRepresentation)) encoding = unmarked(encoding);
    if (!buffer && !maxLength) maxLength = NSUIntegerMax;

    // Bisects for the longest start that can be encoded and fits. The first try is the whole.
    NSData *bytes = nil;
    NSUInteger taken = 0, low = 0, high = MIN(text.length, maxLength);
    for (NSUInteger middle = high; low < high; middle = high - (high - low) / 2) {
        NSUInteger length = middle - splitsPair(text, middle);
        NSData *tried = [[text substringToIndex:length] dataUsingEncoding:encoding
                                                     allowLossyConversion:lossy];
        if (tried && tried.length <= maxLength)
            bytes = tried, taken = length, low = middle;
        else
            high = middle - 1;
    }
    if (buffer) [bytes getBytes:buffer length:bytes.length];
    if (usedLength) *usedLength = bytes.length;
    if (remainingRange) *remainingRange = NSMakeRange(range.location + taken, range.length - taken);
    return taken > 0 || range.length == 0;
}

@end
