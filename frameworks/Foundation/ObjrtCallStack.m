// Gives call stacks in Apple's forms: addresses as numbers, and symbols in fixed columns, with methods
// by name. OCMockito reads those columns. Base 1.31 gives NSValues, and glibc's lines.

#import <dlfcn.h>
#import <execinfo.h>
#import <objc/objrt-describe.h>
#import <unwind.h>

#import "overriding.h"

enum { mostFrames = 512 };

// A framework goes by its own name, as libXCTest.so does by XCTest.
static NSString *imageName(const char *path) {
    NSString *name = (path ? @(path).lastPathComponent : nil) ?: @"???";
    BOOL isFramework = [name rangeOfString:@"^lib[A-Z]\\w*\\.so$" options:NSRegularExpressionSearch].length;
    return isFramework ? [name.stringByDeletingPathExtension substringFromIndex:3] : name;
}

static NSString *describeFrame(NSUInteger index, char *returnAddress) {
    Dl_info info = {0};
    dladdr(returnAddress - 1, &info);
    NSString *image = imageName(info.dli_fname), *symbol = image;
    char method[512], *start = info.dli_fbase;
    if (objrt_describeAddress(returnAddress - 1, method, sizeof method))
        symbol = @(method), start = _Unwind_FindEnclosingFunction(returnAddress);
    else if (info.dli_sname)
        symbol = @(info.dli_sname), start = info.dli_saddr;
    return [NSString stringWithFormat:@"%-4lu%@ 0x%016lx %@ + %lu", index,
                                      [image stringByPaddingToLength:35 withString:@" " startingAtIndex:0],
                                      (uintptr_t)returnAddress, symbol, returnAddress - start];
}

// A frame is named only when it is read. Mocks take a stack at every call, and read few.
@interface ObjrtCallStack : NSArray
@end

@implementation ObjrtCallStack {
    NSArray<NSNumber *> *_addresses;
}

+ (NSArray *)symbolsOf:(NSArray<NSNumber *> *)addresses {
    if (!addresses) return nil;
    ObjrtCallStack *stack = [self alloc];  // NSArray's `init` is for its own concrete classes.
    stack->_addresses = [addresses retain];
    return [stack autorelease];
}

- (NSUInteger)count {
    return _addresses.count;
}

- (id)objectAtIndex:(NSUInteger)index {
    return describeFrame(index, (char *)_addresses[index].unsignedLongValue);
}

- (void)dealloc {
    [_addresses release];
    [super dealloc];
}

@end

static NSArray *addressesFrom(void *caller) {
    void *frames[mostFrames];
    int count = backtrace(frames, mostFrames), i = 0;
    while (i < count && frames[i] != caller) i++;
    NSMutableArray *addresses = [NSMutableArray array];
    for (; i < count; i++) [addresses addObject:@((uintptr_t)frames[i])];
    return addresses;
}

@implementation NSThread (DarwinCallStack)

+ (NSArray *)callStackReturnAddresses {
    return addressesFrom(__builtin_return_address(0));
}

+ (NSArray *)callStackSymbols {
    return [ObjrtCallStack symbolsOf:addressesFrom(__builtin_return_address(0))];
}

@end

@implementation NSException (DarwinCallStack)

+ (void)load {
    OBJRT_WRAP(self, callStackReturnAddresses);
}

- (NSArray *)objrt_callStackReturnAddresses {
    NSArray<NSValue *> *pointers = [self objrt_callStackReturnAddresses];
    NSMutableArray *addresses = pointers ? [NSMutableArray array] : nil;
    for (NSValue *pointer in pointers) [addresses addObject:@((uintptr_t)pointer.pointerValue)];
    return addresses;
}

- (NSArray *)callStackSymbols {
    return [ObjrtCallStack symbolsOf:self.callStackReturnAddresses];
}

@end
