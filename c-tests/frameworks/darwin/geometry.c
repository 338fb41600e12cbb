// CoreGraphics' geometry, from plain C.
#include <CoreGraphics/CoreGraphics.h>

#include "check.h"

#define CHECK_RECT(rect, ...) CHECK(CGRectEqualToRect(rect, CGRectMake(__VA_ARGS__)))

int main(void) {
    CGRect square = CGRectMake(10, 10, -10, -10), slice, rest;
    CHECK(CGRectGetMinX(square) == 0 && CGRectGetMidY(square) == 5 && CGRectGetWidth(square) == 10);
    CHECK(CGRectContainsPoint(square, CGPointZero) && !CGRectContainsPoint(square, CGPointMake(10, 5)));
    CHECK_RECT(CGRectInset(square, 1, 2), 1, 2, 8, 6);
    CHECK(CGRectIsNull(CGRectInset(square, 6, 0)));
    CHECK_RECT(CGRectIntersection(square, CGRectOffset(square, 4, 5)), 4, 5, 6, 5);
    CHECK(CGRectIsNull(CGRectIntersection(square, CGRectOffset(square, 11, 0))));
    CHECK(!CGRectIntersectsRect(square, CGRectOffset(square, 10, 0)));
    CHECK_RECT(CGRectUnion(CGRectNull, square), 0, 0, 10, 10);
    CHECK(CGRectContainsRect(CGRectInfinite, square) && !CGRectContainsRect(square, CGRectInfinite));
    CHECK_RECT(CGRectIntegral(CGRectMake(0.5, -0.5, 1, 1)), 0, -1, 2, 2);
    CGRectDivide(square, &slice, &rest, 3, CGRectMaxYEdge);
    CHECK_RECT(slice, 0, 7, 10, 3);
    CHECK_RECT(rest, 0, 0, 10, 7);

    CGAffineTransform moved = CGAffineTransformScale(CGAffineTransformMakeTranslation(1, 2), 2, -4);
    CHECK_RECT(CGRectApplyAffineTransform(square, moved), 1, -38, 20, 40);
    CHECK(CGAffineTransformIsIdentity(CGAffineTransformConcat(moved, CGAffineTransformInvert(moved))));
    CHECK(CGPointApplyAffineTransform(CGPointMake(1, 0), CGAffineTransformMakeRotation(1)).y > 0.84);
}
