// Affine transforms.

#include <CoreGraphics/CGAffineTransform.h>
#include <math.h>

typedef CGAffineTransform Transform;

const Transform CGAffineTransformIdentity = {1, 0, 0, 1, 0, 0};

Transform CGAffineTransformMake(CGFloat a, CGFloat b, CGFloat c, CGFloat d, CGFloat tx, CGFloat ty) {
    return (Transform){a, b, c, d, tx, ty};
}

Transform CGAffineTransformMakeTranslation(CGFloat tx, CGFloat ty) { return (Transform){1, 0, 0, 1, tx, ty}; }
Transform CGAffineTransformMakeScale(CGFloat sx, CGFloat sy) { return (Transform){sx, 0, 0, sy, 0, 0}; }

Transform CGAffineTransformMakeRotation(CGFloat radians) {
    return (Transform){cos(radians), sin(radians), -sin(radians), cos(radians), 0, 0};
}

Transform CGAffineTransformTranslate(Transform t, CGFloat tx, CGFloat ty) {
    return CGAffineTransformConcat(CGAffineTransformMakeTranslation(tx, ty), t);
}

Transform CGAffineTransformScale(Transform t, CGFloat sx, CGFloat sy) {
    return CGAffineTransformConcat(CGAffineTransformMakeScale(sx, sy), t);
}

Transform CGAffineTransformRotate(Transform t, CGFloat radians) {
    return CGAffineTransformConcat(CGAffineTransformMakeRotation(radians), t);
}

Transform CGAffineTransformConcat(Transform first, Transform second) {
    CGSize x = CGSizeApplyAffineTransform((CGSize){first.a, first.b}, second);
    CGSize y = CGSizeApplyAffineTransform((CGSize){first.c, first.d}, second);
    CGPoint origin = CGPointApplyAffineTransform((CGPoint){first.tx, first.ty}, second);
    return (Transform){x.width, x.height, y.width, y.height, origin.x, origin.y};
}

Transform CGAffineTransformInvert(Transform t) {
    CGFloat determinant = t.a * t.d - t.b * t.c;
    if (!determinant) return t;
    Transform linear = {t.d / determinant, -t.b / determinant, -t.c / determinant, t.a / determinant, 0, 0};
    return CGAffineTransformTranslate(linear, -t.tx, -t.ty);
}

bool CGAffineTransformIsIdentity(Transform t) {
    return CGAffineTransformEqualToTransform(t, CGAffineTransformIdentity);
}

bool CGAffineTransformEqualToTransform(Transform t, Transform u) {
    return t.a == u.a && t.b == u.b && t.c == u.c && t.d == u.d && t.tx == u.tx && t.ty == u.ty;
}

CGPoint CGPointApplyAffineTransform(CGPoint point, Transform t) {
    return (CGPoint){t.a * point.x + t.c * point.y + t.tx, t.b * point.x + t.d * point.y + t.ty};
}

CGSize CGSizeApplyAffineTransform(CGSize size, Transform t) {
    return (CGSize){t.a * size.width + t.c * size.height, t.b * size.width + t.d * size.height};
}

CGRect CGRectApplyAffineTransform(CGRect rect, Transform t) {
    if (CGRectIsNull(rect)) return rect;
    CGRect bounds = CGRectNull;
    for (int corner = 0; corner < 4; corner++) {
        CGPoint point = {corner & 1 ? CGRectGetMaxX(rect) : CGRectGetMinX(rect),
                         corner & 2 ? CGRectGetMaxY(rect) : CGRectGetMinY(rect)};
        bounds = CGRectUnion(bounds, (CGRect){CGPointApplyAffineTransform(point, t), CGSizeZero});
    }
    return bounds;
}
