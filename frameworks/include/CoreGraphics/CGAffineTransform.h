// Affine transforms, which take (x, y) to (ax + cy + tx, bx + dy + ty).

#ifndef OBJRT_CGAFFINETRANSFORM_H
#define OBJRT_CGAFFINETRANSFORM_H

#include <CoreGraphics/CGGeometry.h>

__BEGIN_DECLS

extern const CGAffineTransform CGAffineTransformIdentity;

CGAffineTransform CGAffineTransformMake(CGFloat a, CGFloat b, CGFloat c, CGFloat d, CGFloat tx, CGFloat ty);
CGAffineTransform CGAffineTransformMakeTranslation(CGFloat tx, CGFloat ty);
CGAffineTransform CGAffineTransformMakeScale(CGFloat sx, CGFloat sy);
CGAffineTransform CGAffineTransformMakeRotation(CGFloat radians);

CGAffineTransform CGAffineTransformTranslate(CGAffineTransform transform, CGFloat tx, CGFloat ty);
CGAffineTransform CGAffineTransformScale(CGAffineTransform transform, CGFloat sx, CGFloat sy);
CGAffineTransform CGAffineTransformRotate(CGAffineTransform transform, CGFloat radians);
CGAffineTransform CGAffineTransformConcat(CGAffineTransform first, CGAffineTransform second);
// A transform that has no inverse is returned as it is.
CGAffineTransform CGAffineTransformInvert(CGAffineTransform transform);

bool CGAffineTransformIsIdentity(CGAffineTransform transform);
bool CGAffineTransformEqualToTransform(CGAffineTransform first, CGAffineTransform second);

CGPoint CGPointApplyAffineTransform(CGPoint point, CGAffineTransform transform);
CGSize CGSizeApplyAffineTransform(CGSize size, CGAffineTransform transform);
CGRect CGRectApplyAffineTransform(CGRect rect, CGAffineTransform transform);

__END_DECLS

#endif
