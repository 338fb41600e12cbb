// Places in source files, and call stacks.

#import <XCTest/XCTSourceCodeContext.h>

@implementation XCTSourceCodeLocation

- (instancetype)initWithFileURL:(NSURL *)fileURL lineNumber:(NSInteger)lineNumber {
    if (!(self = [super init])) return nil;
    _fileURL = fileURL;
    _objrt_filePath = fileURL.path;
    _lineNumber = lineNumber;
    return self;
}

- (instancetype)initWithFilePath:(NSString *)filePath lineNumber:(NSInteger)lineNumber {
    NSString *path = filePath.length ? [filePath copy] : @"<unknown>";
    if (!(self = [self initWithFileURL:[NSURL fileURLWithPath:path] lineNumber:lineNumber])) return nil;
    _objrt_filePath = path;
    return self;
}

- (BOOL)isEqual:(XCTSourceCodeLocation *)other {
    return [other isKindOfClass:XCTSourceCodeLocation.class] && other.lineNumber == _lineNumber &&
           [other.fileURL isEqual:_fileURL];
}

- (NSUInteger)hash {
    return _lineNumber;
}

- (NSString *)description {
    return [NSString stringWithFormat:@"%@:%ld", _objrt_filePath, (long)_lineNumber];
}

@end

@implementation XCTSourceCodeFrame

- (instancetype)initWithAddress:(uint64_t)address {
    if ((self = [super init])) _address = address;
    return self;
}

@end

@implementation XCTSourceCodeContext

- (instancetype)initWithCallStack:(NSArray *)callStack location:(XCTSourceCodeLocation *)location {
    if (!(self = [super init])) return nil;
    _callStack = [callStack copy];
    _location = location;
    return self;
}

- (instancetype)initWithCallStackAddresses:(NSArray *)addresses location:(XCTSourceCodeLocation *)location {
    NSMutableArray *frames = [NSMutableArray array];
    for (NSValue *address in addresses) {
        // Base 1.31 gives pointers in NSValues, where Apple gives numbers.
        uint64_t number = [address isKindOfClass:NSNumber.class] ? [(NSNumber *)address unsignedLongLongValue]
                                                                 : (uintptr_t)address.pointerValue;
        [frames addObject:[[XCTSourceCodeFrame alloc] initWithAddress:number]];
    }
    return [self initWithCallStack:frames location:location];
}

- (instancetype)initWithLocation:(XCTSourceCodeLocation *)location {
    return [self initWithCallStackAddresses:NSThread.callStackReturnAddresses location:location];
}

- (instancetype)init {
    return [self initWithLocation:nil];
}

@end
