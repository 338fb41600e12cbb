// Typed sends to GNUstep Base's classes, and synthesized properties on its NSObject.
#import <Foundation/Foundation.h>
#include <objc/typed.h>

#include "check.h"

static int deaths, changes;

@interface Mortal : NSObject
@end

@implementation Mortal
- (void)dealloc {
    deaths++;
    [super dealloc];
}
- (void)observeValueForKeyPath:(NSString *)path ofObject:(id)object change:(NSDictionary *)change context:(void *)context {
    (void)path, (void)object, (void)change, (void)context;
    changes++;
}
@end

static void sends(void) {
    NSString *text = OBJRT_SEND_VARIADIC(NSString *, [NSString class], "stringWithFormat:", @"%d %g", 1, 2.5);
    CHECK(OBJRT_SEND(BOOL, text, "isEqual:", @"1 2.5") && OBJRT_SEND(bool, text, "isKindOfClass:", [NSString class]));
    CHECK_EQUAL(OBJRT_SEND(NSRange, text, "rangeOfString:", @"2").location, 2);
    NSValue *value = OBJRT_SEND(id, [NSValue class], "valueWithRect:", NSMakeRect(1, 2, 3, 4));
    CHECK(OBJRT_SEND(NSRect, value, "rectValue").size.height == 4);
    @try {
        OBJRT_SEND(int, text, "length");
        FAIL("nothing was raised");
    } @catch (NSException *exception) {
        CHECK([[exception name] isEqual:NSInvalidArgumentException]);
        CHECK(strstr([[exception reason] UTF8String], "returns unsigned long (Q), not int (i)"));
    }
}

static void properties(void) {
    Class base = objc_allocateClassPair([NSObject class], "Card", 0);
    CHECK(objrt_addProperty(base, "owner", "@", OBJRT_PROPERTY_STRONG));
    CHECK(objrt_addProperty(base, "title", "@", OBJRT_PROPERTY_COPY));
    CHECK(objrt_addProperty(base, "frame", @encode(NSRect), OBJRT_PROPERTY_ATOMIC));
    objc_registerClassPair(base);
    Class cls = objc_allocateClassPair(base, "GiftCard", 0);
    CHECK(objrt_addProperty(cls, "giver", "@", OBJRT_PROPERTY_WEAK));
    CHECK(objrt_addProperty(cls, "note", "@", OBJRT_PROPERTY_STRONG | OBJRT_PROPERTY_READONLY));
    objc_registerClassPair(cls);

    id card = [cls new], giver = [Mortal new];
    @autoreleasepool {
        NSMutableString *title = [NSMutableString stringWithString:@"Tea"];
        [card addObserver:giver forKeyPath:@"owner" options:0 context:NULL];
        OBJRT_SEND(void, card, "setOwner:", [[Mortal new] autorelease]);
        [card removeObserver:giver forKeyPath:@"owner"];
        [card setValue:title forKey:@"title"];
        [card setValue:giver forKey:@"giver"];
        [card setValue:[[Mortal new] autorelease] forKey:@"note"];
        [card setValue:[NSValue valueWithRect:NSMakeRect(1, 2, 3, 4)] forKey:@"frame"];
        [title appendString:@"pot"];
        CHECK([[card valueForKey:@"title"] isEqual:@"Tea"] && [card valueForKey:@"giver"] == giver);
        CHECK([[card valueForKey:@"frame"] rectValue].size.width == 3);
    }
    CHECK(changes == 1 && deaths == 0);
    [giver release];
    CHECK(deaths == 1 && !OBJRT_SEND(id, card, "giver"));
    [card release];
    CHECK_EQUAL(deaths, 3);
}

int main(void) {
    @autoreleasepool {
        sends();
        properties();
    }
}
