// Points, sizes and rectangles.

#include <CoreGraphics/CGGeometry.h>
#include <math.h>

const CGPoint CGPointZero = {0, 0};
const CGSize CGSizeZero = {0, 0};
const CGRect CGRectZero = {{0, 0}, {0, 0}};
const CGRect CGRectNull = {{INFINITY, INFINITY}, {0, 0}};
const CGRect CGRectInfinite = {{-CGFLOAT_MAX / 2, -CGFLOAT_MAX / 2}, {CGFLOAT_MAX, CGFLOAT_MAX}};

CGFloat CGRectGetMinX(CGRect rect) { return rect.origin.x + fmin(rect.size.width, 0); }
CGFloat CGRectGetMidX(CGRect rect) { return rect.origin.x + rect.size.width / 2; }
CGFloat CGRectGetMaxX(CGRect rect) { return rect.origin.x + fmax(rect.size.width, 0); }
CGFloat CGRectGetMinY(CGRect rect) { return rect.origin.y + fmin(rect.size.height, 0); }
CGFloat CGRectGetMidY(CGRect rect) { return rect.origin.y + rect.size.height / 2; }
CGFloat CGRectGetMaxY(CGRect rect) { return rect.origin.y + fmax(rect.size.height, 0); }
CGFloat CGRectGetWidth(CGRect rect) { return fabs(rect.size.width); }
CGFloat CGRectGetHeight(CGRect rect) { return fabs(rect.size.height); }

bool CGPointEqualToPoint(CGPoint first, CGPoint second) { return first.x == second.x && first.y == second.y; }

bool CGSizeEqualToSize(CGSize first, CGSize second) {
    return first.width == second.width && first.height == second.height;
}

bool CGRectEqualToRect(CGRect first, CGRect second) {
    first = CGRectStandardize(first);
    second = CGRectStandardize(second);
    return CGPointEqualToPoint(first.origin, second.origin) && CGSizeEqualToSize(first.size, second.size);
}

bool CGRectIsNull(CGRect rect) { return rect.origin.x == INFINITY || rect.origin.y == INFINITY; }
bool CGRectIsEmpty(CGRect rect) { return CGRectIsNull(rect) || !rect.size.width || !rect.size.height; }
bool CGRectIsInfinite(CGRect rect) { return CGRectEqualToRect(rect, CGRectInfinite); }

bool CGRectContainsPoint(CGRect rect, CGPoint point) {
    return point.x >= CGRectGetMinX(rect) && point.x < CGRectGetMaxX(rect) &&
           point.y >= CGRectGetMinY(rect) && point.y < CGRectGetMaxY(rect);
}

bool CGRectContainsRect(CGRect outer, CGRect inner) {
    if (CGRectIsNull(inner)) return true;
    return CGRectGetMinX(inner) >= CGRectGetMinX(outer) && CGRectGetMaxX(inner) <= CGRectGetMaxX(outer) &&
           CGRectGetMinY(inner) >= CGRectGetMinY(outer) && CGRectGetMaxY(inner) <= CGRectGetMaxY(outer);
}

// Rectangles that only share an edge do not intersect.
bool CGRectIntersectsRect(CGRect first, CGRect second) {
    return CGRectGetMinX(first) < CGRectGetMaxX(second) && CGRectGetMinX(second) < CGRectGetMaxX(first) &&
           CGRectGetMinY(first) < CGRectGetMaxY(second) && CGRectGetMinY(second) < CGRectGetMaxY(first);
}

static CGRect between(CGFloat left, CGFloat bottom, CGFloat right, CGFloat top) {
    return right < left || top < bottom ? CGRectNull : CGRectMake(left, bottom, right - left, top - bottom);
}

CGRect CGRectStandardize(CGRect rect) {
    if (CGRectIsNull(rect)) return CGRectNull;
    return CGRectMake(CGRectGetMinX(rect), CGRectGetMinY(rect), CGRectGetWidth(rect), CGRectGetHeight(rect));
}

CGRect CGRectIntegral(CGRect rect) {
    if (CGRectIsNull(rect)) return rect;
    return between(floor(CGRectGetMinX(rect)), floor(CGRectGetMinY(rect)), ceil(CGRectGetMaxX(rect)),
                   ceil(CGRectGetMaxY(rect)));
}

CGRect CGRectOffset(CGRect rect, CGFloat dx, CGFloat dy) {
    rect = CGRectStandardize(rect);
    return (CGRect){{rect.origin.x + dx, rect.origin.y + dy}, rect.size};
}

CGRect CGRectInset(CGRect rect, CGFloat dx, CGFloat dy) {
    rect = CGRectOffset(rect, dx, dy);
    rect.size.width -= 2 * dx;
    rect.size.height -= 2 * dy;
    return CGRectIsNull(rect) || rect.size.width < 0 || rect.size.height < 0 ? CGRectNull : rect;
}

CGRect CGRectUnion(CGRect a, CGRect b) {
    if (CGRectIsNull(a)) return b;
    if (CGRectIsNull(b)) return a;
    return between(fmin(CGRectGetMinX(a), CGRectGetMinX(b)), fmin(CGRectGetMinY(a), CGRectGetMinY(b)),
                   fmax(CGRectGetMaxX(a), CGRectGetMaxX(b)), fmax(CGRectGetMaxY(a), CGRectGetMaxY(b)));
}

CGRect CGRectIntersection(CGRect a, CGRect b) {
    if (CGRectIsNull(a) || CGRectIsNull(b)) return CGRectNull;
    return between(fmax(CGRectGetMinX(a), CGRectGetMinX(b)), fmax(CGRectGetMinY(a), CGRectGetMinY(b)),
                   fmin(CGRectGetMaxX(a), CGRectGetMaxX(b)), fmin(CGRectGetMaxY(a), CGRectGetMaxY(b)));
}

void CGRectDivide(CGRect rect, CGRect *slice, CGRect *remainder, CGFloat amount, CGRectEdge edge) {
    CGRect cut = CGRectStandardize(rect), rest = cut;
    CGRect *further = edge == CGRectMinXEdge || edge == CGRectMinYEdge ? &rest : &cut;
    CGRect *nearer = further == &rest ? &cut : &rest;
    if (edge == CGRectMinXEdge || edge == CGRectMaxXEdge) {
        cut.size.width = fmin(fmax(amount, 0), cut.size.width);
        rest.size.width -= cut.size.width;
        further->origin.x += nearer->size.width;
    } else {
        cut.size.height = fmin(fmax(amount, 0), cut.size.height);
        rest.size.height -= cut.size.height;
        further->origin.y += nearer->size.height;
    }
    if (slice) *slice = cut;
    if (remainder) *remainder = rest;
}
