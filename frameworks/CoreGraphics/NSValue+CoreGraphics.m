// Values that hold CoreGraphics' structs.

#import <Foundation/Foundation.h>

#define BOXING(Type)                                                                                \
    +(NSValue *)valueWith##Type : (Type)value {                                                     \
        return [NSValue valueWithBytes:&value objCType:@encode(Type)];                              \
    }                                                                                               \
    -(Type)Type##Value {                                                                            \
        if (strcmp(self.objCType, @encode(Type)))                                                   \
            [NSException raise:NSInvalidArgumentException format:@"%@ is not a %s", self, #Type];   \
        Type value;                                                                                 \
        [self getValue:&value];                                                                     \
        return value;                                                                               \
    }

@implementation NSValue (CoreGraphics)

BOXING(CGPoint)
BOXING(CGSize)
BOXING(CGRect)
BOXING(CGVector)
BOXING(CGAffineTransform)

@end
