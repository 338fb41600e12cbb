// An observed setter passes a struct on whole, wherever the struct travels.
#include "counter.h"

static NSMutableString *keys;

@interface Shape : NSObject {
  @public
    NSRect frame;
    NSPoint origin;
    NSRange range;
}
@end

@implementation Shape
- (NSRect)frame { return frame; }
- (void)setFrame:(NSRect)value { frame = value; }
- (NSPoint)origin { return origin; }
- (void)setOrigin:(NSPoint)value { origin = value; }
- (NSRange)range { return range; }
- (void)setRange:(NSRange)value { range = value; }
- (void)observeValueForKeyPath:(NSString *)path ofObject:(id)object change:(NSDictionary *)change context:(void *)context {
    EXPECT([[change objectForKey:NSKeyValueChangeNewKey] isEqual:[object valueForKey:path]]);
    [keys appendFormat:@"%@ ", path];
}
@end

int main(void) {
    NSAutoreleasePool *pool = [NSAutoreleasePool new];
    NSString *names[] = {@"frame", @"origin", @"range"};
    Shape *observer = [[Shape new] autorelease];
    for (int round = 1; round <= 2; round++) {
        Shape *shape = [[Shape new] autorelease];
        keys = [NSMutableString string];
        for (int i = 0; i < 3; i++)
            [shape addObserver:observer forKeyPath:names[i] options:NSKeyValueObservingOptionNew context:NULL];
        [shape setFrame:NSMakeRect(round, 2, 3, 4)];
        [shape setOrigin:NSMakePoint(5, round)];
        [shape setRange:NSMakeRange(round, 8)];
        for (int i = 0; i < 3; i++) [shape removeObserver:observer forKeyPath:names[i]];
        EXPECT(NSEqualRects(shape->frame, NSMakeRect(round, 2, 3, 4)));
        EXPECT(NSEqualPoints(shape->origin, NSMakePoint(5, round)));
        EXPECT(NSEqualRanges(shape->range, NSMakeRange(round, 8)));
        EXPECT([keys isEqual:@"frame origin range "]);
    }
    [pool release];
    return 0;
}
