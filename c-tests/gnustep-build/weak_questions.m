// A subclass of Base's NSObject can pass the questions of a weak reference on to super.
#import <Foundation/Foundation.h>

#include "check.h"

@interface NSObject (Questions)
- (BOOL)_tryRetain;
- (BOOL)_isDeallocating;
- (BOOL)allowsWeakReference;
- (BOOL)retainWeakReference;
@end

static int tries, deaths, retains;

@interface Asker : NSObject
@end
@implementation Asker
- (BOOL)_tryRetain { return tries++, [super _tryRetain]; }
- (BOOL)retainWeakReference { return [super retainWeakReference]; }
- (BOOL)allowsWeakReference { return [super allowsWeakReference]; }
- (void)dealloc {
    CHECK([self _isDeallocating] && ![self allowsWeakReference] && ![super _tryRetain]);
    deaths++;
    [super dealloc];
}
@end

// It answers one question, and must still see the retain of a weak load.
@interface Retainer : NSObject
@end
@implementation Retainer
- (BOOL)allowsWeakReference { return YES; }
- (id)retain { return retains++, [super retain]; }
@end

static void load_weakly(id object) {
    id weak;
    objc_initWeak(&weak, object);
    CHECK(objc_loadWeakRetained(&weak) == object && [object retainCount] == 2);
    [object release];
    [object release];
    CHECK(objc_loadWeakRetained(&weak) == nil);
    objc_destroyWeak(&weak);
}

int main(void) {
    load_weakly([Asker new]);
    CHECK(tries == 1 && deaths == 1);
    load_weakly([Retainer new]);
    CHECK_EQUAL(retains, 1);
}
