// An issue is a plain value.

#import <XCTest/XCTIssue.h>

@implementation XCTIssue {
  @protected
    XCTIssueType _type;
    NSString *_compactDescription, *_detailedDescription;
    XCTSourceCodeContext *_sourceCodeContext;
    NSError *_associatedError;
    NSArray *_attachments;
}

- (instancetype)initWithType:(XCTIssueType)type
          compactDescription:(NSString *)compactDescription
         detailedDescription:(NSString *)detailedDescription
           sourceCodeContext:(XCTSourceCodeContext *)sourceCodeContext
             associatedError:(NSError *)associatedError
                 attachments:(NSArray *)attachments {
    if (!(self = [super init])) return nil;
    _type = type;
    _compactDescription = [compactDescription copy] ?: @"";
    _detailedDescription = [detailedDescription copy];
    _sourceCodeContext = sourceCodeContext;
    _associatedError = associatedError;
    _attachments = [attachments copy];
    return self;
}

- (instancetype)initWithType:(XCTIssueType)type compactDescription:(NSString *)compactDescription {
    return [self initWithType:type
           compactDescription:compactDescription
          detailedDescription:nil
            sourceCodeContext:[XCTSourceCodeContext new]
              associatedError:nil
                  attachments:@[]];
}

- (id)objrt_copyOfClass:(Class)cls {
    return [[cls alloc] initWithType:self.type
                  compactDescription:self.compactDescription
                 detailedDescription:self.detailedDescription
                   sourceCodeContext:self.sourceCodeContext
                     associatedError:self.associatedError
                         attachments:self.attachments];
}

- (id)copyWithZone:(__unused NSZone *)zone {
    return self;
}

- (id)mutableCopyWithZone:(__unused NSZone *)zone {
    return [self objrt_copyOfClass:XCTMutableIssue.class];
}

- (NSString *)description {
    XCTSourceCodeLocation *location = self.sourceCodeContext.location;
    if (!location) return self.compactDescription;
    return [NSString stringWithFormat:@"%@: %@", location, self.compactDescription];
}

@end

@implementation XCTMutableIssue

@dynamic type, compactDescription, detailedDescription, sourceCodeContext, associatedError, attachments;

- (void)setType:(XCTIssueType)type { _type = type; }
- (void)setCompactDescription:(NSString *)text { _compactDescription = [text copy]; }
- (void)setDetailedDescription:(NSString *)text { _detailedDescription = [text copy]; }
- (void)setSourceCodeContext:(XCTSourceCodeContext *)context { _sourceCodeContext = context; }
- (void)setAssociatedError:(NSError *)error { _associatedError = error; }
- (void)setAttachments:(NSArray *)attachments { _attachments = [attachments copy]; }

- (id)copyWithZone:(__unused NSZone *)zone {
    return [self objrt_copyOfClass:XCTIssue.class];
}

@end
