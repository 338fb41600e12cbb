// A file of Objective-C with nothing to register, for which a compiler may emit no constructor.
#import <objc/NSObject.h>

int unrelated(void) {
    return 1;
}
