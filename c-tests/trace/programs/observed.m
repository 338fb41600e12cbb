// Base's key-value coding compares IMPs, to see whether a deprecated method is overridden.
#import <Foundation/Foundation.h>

@interface Model : NSObject {
    id name;
}
@end
@implementation Model
- (void)observeValueForKeyPath:(id)path ofObject:(id)object change:(id)change context:(void *)context {
    puts("changed");
}
@end

int main(void) {
    [NSAutoreleasePool new];
    Model *model = [Model new];
    [model addObserver:model forKeyPath:@"name" options:0 context:NULL];
    [model setValue:@"a" forKey:@"name"];
    [model setValue:@"b" forKeyPath:@"name"];
    return 0;
}
