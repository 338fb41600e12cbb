// What Apple's NSData has and Base's lacks.

#import <Foundation/NSData.h>

/// These are hints, and a file is always read whole.
typedef NS_OPTIONS(NSUInteger, NSDataReadingOptions) {
    NSDataReadingMappedIfSafe = 1 << 0,
    NSDataReadingUncached = 1 << 1,
    NSDataReadingMappedAlways = 1 << 3,
};

typedef NSUInteger NSDataWritingOptions;
enum { NSDataWritingWithoutOverwriting = 1 << 1 };

@interface NSData (Darwin)
+ (instancetype)dataWithContentsOfFile:(NSString *)path
                               options:(NSDataReadingOptions)options
                                 error:(NSError **)error;
+ (instancetype)dataWithContentsOfURL:(NSURL *)url
                              options:(NSDataReadingOptions)options
                                error:(NSError **)error;
- (instancetype)initWithContentsOfFile:(NSString *)path
                               options:(NSDataReadingOptions)options
                                 error:(NSError **)error;
- (instancetype)initWithContentsOfURL:(NSURL *)url
                              options:(NSDataReadingOptions)options
                                error:(NSError **)error;
/// The bytes are in one piece, so the block is called once, or never if there is none.
- (void)enumerateByteRangesUsingBlock:(void(NS_NOESCAPE ^)(const void *, NSRange, BOOL *stop))block;
@end
