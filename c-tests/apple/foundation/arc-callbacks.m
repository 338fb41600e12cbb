// Base calls the program's methods: for keys, observers and notifications, with hooks or without.
#import "objc/objc-check.h"

#define NOTE_CMD(name) note(_cmd == @selector(name) ? #name : "another")

@interface Item : NSObject {
    NSString *_hidden;
}
@property(nonatomic) long price;
@property(copy) NSString *name;
@property(weak) Item *parent;
@property(copy) long (^discount)(long);
@end

@implementation Item
- (instancetype)init {
    NOTE_CMD(init);
    return [super init];
}
- (NSString *)description {
    NOTE_CMD(description);
    return @"an item";
}
- (NSRect)rectValue {
    NOTE_CMD(rectValue);
    return NSMakeRect(1, 2, 3, 4);
}
- (void)observeValueForKeyPath:(NSString *)path
                      ofObject:(UNUSED id)object
                        change:(NSDictionary *)change
                       context:(UNUSED void *)context {
    CHECK(_cmd == @selector(observeValueForKeyPath:ofObject:change:context:));
    note([NSString stringWithFormat:@"%@=%@", path, change[NSKeyValueChangeNewKey]].UTF8String);
}
- (void)notified:(UNUSED NSNotification *)notification { NOTE_CMD(notified:); }
- (void)dealloc { note(_cmd == sel_registerName("dealloc") ? "dealloc" : "another"); }
@end

static void keys(Item *item) {
    [item setValuesForKeysWithDictionary:@{@"price" : @7, @"parent" : item}];
    [item setValue:^(long price) { return price - item.price; } forKey:@"discount"];
    CHECK(item.discount(10) == 3 && [[item valueForKeyPath:@"parent.price"] isEqual:@7]);
    item.discount = nil;
    [item setValue:[@"secret" mutableCopy] forKey:@"hidden"];
    CHECK([[item valueForKey:@"hidden"] isEqual:@"secret"]);
    CHECK([[item valueForKey:@"rectValue"] rectValue].size.height == 4);
    CHECK_NOTES("rectValue");
    @try {
        [item valueForKey:@"absent"];
        FAIL("nothing was thrown");
    } @catch (NSException *exception) {
        CHECK([exception.name isEqual:NSUndefinedKeyException]);
    }
    *notes = 0;
}

static void observers(Item *item) {
    [item addObserver:item forKeyPath:@"price" options:NSKeyValueObservingOptionNew context:NULL];
    id<AspectToken> token = [item aspect_hookSelector:@selector(setPrice:)
                                          withOptions:AspectPositionBefore
                                           usingBlock:^{ note("hook"); }
                                                error:NULL];
    item.price = 8;
    CHECK([token remove]);
    [item removeObserver:item forKeyPath:@"price"];
    CHECK_NOTES("hook price=8");

    NSNotificationCenter *center = NSNotificationCenter.defaultCenter;
    [center addObserver:item selector:@selector(notified:) name:@"changed" object:nil];
    [center postNotificationName:@"changed" object:nil];
    [center removeObserver:item];
    CHECK_NOTES("notified:");
}

int main(void) {
    __weak Item *weak;
    @autoreleasepool {
        Item *item = [Item new];
        weak = item;
        CHECK([[NSString stringWithFormat:@"%@", item] isEqual:@"an item"]);
        CHECK_NOTES("init description");
        [Item aspect_hookSelector:@selector(description)
                      withOptions:AspectPositionAfter
                       usingBlock:^{ note("hook"); }
                            error:NULL];
        CHECK([[NSString stringWithFormat:@"%@", item] isEqual:@"an item"]);
        CHECK_NOTES("description hook");
        keys(item);
        observers(item);
    }
    CHECK(!weak);
    CHECK_NOTES("dealloc");
}
