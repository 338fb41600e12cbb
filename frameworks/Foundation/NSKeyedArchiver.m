// Secure archiving. Base 1.31 keeps the flag, but gives no archive when it is set.

#import "errors.h"
#import "overriding.h"

NSString *const NSKeyedArchiveRootObjectKey = @"root";

@interface NSKeyedArchiver (Base)
- (id)_encodeObject:(id)object conditional:(BOOL)conditional;
@end

static NSData *archive(Class archiverClass, id root, BOOL secure) {
    NSKeyedArchiver *archiver = [[[archiverClass alloc] initRequiringSecureCoding:secure] autorelease];
    [archiver encodeObject:root forKey:NSKeyedArchiveRootObjectKey];
    return archiver.encodedData;
}

@implementation NSKeyedArchiver (Darwin)

+ (void)load {
    OBJRT_WRAP(self, _encodeObject:conditional:);
}

+ (NSData *)archivedDataWithRootObject:(id)root {
    return archive(self, root, NO);
}

+ (NSData *)archivedDataWithRootObject:(id)root requiringSecureCoding:(BOOL)secure error:(NSError **)error {
    @try {
        return archive(self, root, secure);
    } @catch (NSException *exception) {
        objrt_fail(error, NSCoderInvalidValueError, exception.reason ?: exception.name);
        return nil;
    }
}

- (instancetype)init {
    return [self initRequiringSecureCoding:NO];
}

- (instancetype)initRequiringSecureCoding:(BOOL)secure {
    self = [self initForWritingWithMutableData:[NSMutableData data]];
    self.requiresSecureCoding = secure;
    return self;
}

- (NSData *)encodedData {
    NSData *data = *(id *)objrt_ivar(self, "_data");
    if (!data.length) [self finishEncoding];
    return [[data retain] autorelease];
}

- (id)objrt__encodeObject:(id)object conditional:(BOOL)conditional {
    // While an object is encoded, Base points this at a dictionary that it does not own. An exception
    // would leave it so, and `dealloc` would release that once too often.
    id *fields = objrt_ivar(self, "_enc"), outer = *fields;
    @try {
        if (object && !conditional && self.requiresSecureCoding) [self objrt_requireSecure:object];
        return [self objrt__encodeObject:object conditional:conditional];
    } @finally {
        *fields = outer;
    }
}

- (void)objrt_requireSecure:(id)object {
    Class cls = [[object replacementObjectForKeyedArchiver:self] classForKeyedArchiver];
    if (!cls || cls == objc_getClass("_NSKeyedCoderOldStyleArray")) return;
    if (![cls respondsToSelector:@selector(supportsSecureCoding)] || ![cls supportsSecureCoding])
        [NSException raise:NSInvalidArchiveOperationException
                    format:@"class '%@' does not support secure coding", cls];
}

@end
