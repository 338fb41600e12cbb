// Where an issue arose.

#import <Foundation/Foundation.h>

NS_ASSUME_NONNULL_BEGIN

@interface XCTSourceCodeLocation : NSObject
- (instancetype)initWithFileURL:(NSURL *)fileURL lineNumber:(NSInteger)lineNumber;
- (instancetype)initWithFilePath:(NSString *)filePath lineNumber:(NSInteger)lineNumber;
@property (readonly) NSURL *fileURL;
@property (readonly) NSInteger lineNumber;
/// The path as it was given, which `fileURL` makes absolute.
@property (readonly) NSString *objrt_filePath;
@end

@interface XCTSourceCodeFrame : NSObject
- (instancetype)initWithAddress:(uint64_t)address;
/// A return address.
@property (readonly) uint64_t address;
@end

@interface XCTSourceCodeContext : NSObject
- (instancetype)initWithCallStack:(NSArray<XCTSourceCodeFrame *> *)callStack
                         location:(nullable XCTSourceCodeLocation *)location;
- (instancetype)initWithCallStackAddresses:(NSArray<NSNumber *> *)callStackAddresses
                                  location:(nullable XCTSourceCodeLocation *)location;
/// Takes the caller's stack, as `init` does.
- (instancetype)initWithLocation:(nullable XCTSourceCodeLocation *)location;
@property (readonly, copy) NSArray<XCTSourceCodeFrame *> *callStack;
@property (readonly, nullable) XCTSourceCodeLocation *location;
@end

NS_ASSUME_NONNULL_END
