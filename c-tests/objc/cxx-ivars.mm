// C++ ivars are built from the root down, and destroyed the other way after dealloc.
#import "objc-check.h"

template <char Name> struct Member {
    int value = Name;
    Member() { say('+'); }
    ~Member() { say('-'); }
    static void say(char sign) {
        const char word[] = {sign, Name, 0};
        note(word);
    }
};

@interface Base : NSObject {
    Member<'a'> a;
}
@end
@implementation Base
@end

@interface Plain : Base
@end
@implementation Plain
@end

@interface Derived : Plain {
    Member<'b'> b;
}
@end
@implementation Derived
- (int)difference { return b.value - a.value; }
- (void)dealloc {
    note("dealloc");
    SUPER_DEALLOC;
}
@end

int main() {
    Derived *object = [Derived new];
    CHECK_EQUAL([object difference], 1);
    RELEASE(object);
    CHECK_NOTES("+a +b dealloc -b -a");
}
