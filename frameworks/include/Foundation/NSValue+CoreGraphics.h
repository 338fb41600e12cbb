// Values that hold CoreGraphics' structs. On iOS these come with UIKit.

#import <Foundation/NSValue.h>

@interface NSValue (CoreGraphics)
+ (NSValue *)valueWithCGPoint:(CGPoint)point;
+ (NSValue *)valueWithCGSize:(CGSize)size;
+ (NSValue *)valueWithCGRect:(CGRect)rect;
+ (NSValue *)valueWithCGVector:(CGVector)vector;
+ (NSValue *)valueWithCGAffineTransform:(CGAffineTransform)transform;
@property(readonly) CGPoint CGPointValue;
@property(readonly) CGSize CGSizeValue;
@property(readonly) CGRect CGRectValue;
@property(readonly) CGVector CGVectorValue;
@property(readonly) CGAffineTransform CGAffineTransformValue;
@end
