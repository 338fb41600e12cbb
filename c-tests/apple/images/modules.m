// `@import` gives what the headers do, and can be mixed with them.
@import Foundation;
@import ObjectiveC.message;
@import ObjectiveC.runtime;

#import <Foundation/Foundation.h>

@interface Shelf : NSObject
@property(copy) NSArray *books;
@end
@implementation Shelf
@end

int main(void) {
    @autoreleasepool {
        static dispatch_once_t once;
        Shelf *shelf = [Shelf new];
        dispatch_once(&once, ^{ shelf.books = @[ @"one" ]; });
        NSArray *books = ((id (*)(id, SEL))objc_msgSend)(shelf, @selector(books));
        return ![books isEqual:@[ @"one" ]] || !class_getProperty(Shelf.class, "books");
    }
}
