// What every coder does about failures, and which of Base's classes can be coded securely.

#import "errors.h"
#import "overriding.h"

@implementation NSCoder (Darwin)

- (BOOL)requiresSecureCoding {
    return NO;
}

- (NSSet *)allowedClasses {
    return nil;
}

- (NSDecodingFailurePolicy)decodingFailurePolicy {
    return NSDecodingFailurePolicyRaiseException;
}

- (NSError *)error {
    return nil;
}

- (void)failWithError:(NSError *)error {
    [[NSException exceptionWithName:NSInvalidUnarchiveOperationException
                             reason:error.localizedDescription
                           userInfo:@{NSUnderlyingErrorKey : error}] raise];
}

- (id)decodeObjectOfClasses:(NSSet *)__unused classes forKey:(NSString *)key {
    return [self decodeObjectForKey:key];
}

- (id)decodePropertyListForKey:(NSString *)key {
    NSSet *classes = [NSSet setWithObjects:NSArray.class, NSDictionary.class, NSString.class, NSData.class,
                                           NSDate.class, NSNumber.class, nil];
    return [self decodeObjectOfClasses:classes forKey:key];
}

- (id)decodeTopLevelObjectForKey:(NSString *)key error:(NSError **)error {
    return [self decodeTopLevelObjectOfClasses:nil forKey:key error:error];
}

- (id)decodeTopLevelObjectOfClass:(Class)cls forKey:(NSString *)key error:(NSError **)error {
    return [self decodeTopLevelObjectOfClasses:[NSSet setWithObject:cls] forKey:key error:error];
}

- (id)decodeTopLevelObjectOfClasses:(NSSet *)classes forKey:(NSString *)key error:(NSError **)error {
    @try {
        id object = [self decodeObjectOfClasses:classes forKey:key];
        if (!object) objrt_fail(error, NSCoderValueNotFoundError, @"the archive has no such object");
        return object;
    } @catch (NSException *exception) {
        objrt_fail(error, NSCoderReadCorruptError, exception.reason ?: exception.name);
        return nil;
    }
}

@end

// Base implements the rest of the protocol.
#pragma clang diagnostic ignored "-Wprotocol"
#define SUPPORT_SECURE_CODING(name)              \
    @implementation name (NSSecureCoding)        \
    + (BOOL)supportsSecureCoding { return YES; } \
    @end
OBJRT_SECURE_CLASSES(SUPPORT_SECURE_CODING)
