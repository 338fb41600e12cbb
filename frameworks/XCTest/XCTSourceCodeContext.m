// Places in source files, and call stacks.

#import <XCTest/XCTSourceCodeContext.h>

#import "Places.h"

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
    for (NSNumber *address in addresses)
        [frames addObject:[[XCTSourceCodeFrame alloc] initWithAddress:address.unsignedLongLongValue]];
    return [self initWithCallStack:frames location:location];
}

- (instancetype)initWithLocation:(XCTSourceCodeLocation *)location {
    return [self initWithCallStackAddresses:objrt_xct_callStack() location:location];
}

- (instancetype)init {
    return [self initWithLocation:nil];
}

@end
