#import "SemVer.h"

NSErrorDomain const SVErrorDomain = @"SVErrorDomain";

// A number has no leading zero, and at most 18 digits, so that it fits an NSInteger.
#define NUMBER "(?:0|[1-9][0-9]{0,17})"
#define PART "(?:" NUMBER "|[0-9]*[A-Za-z-][0-9A-Za-z-]*)"
#define BUILD "(?:\\+[0-9A-Za-z-]+(?:\\.[0-9A-Za-z-]+)*)?"

static NSString *const PATTERN =
    @"\\A(" NUMBER ")\\.(" NUMBER ")\\.(" NUMBER ")(?:-(" PART "(?:\\." PART ")*))?" BUILD "\\z";

static BOOL isNumber(NSString *part) {
    return [part stringByTrimmingCharactersInSet:NSCharacterSet.decimalDigitCharacterSet].length == 0;
}

// Numbers come before words.
static NSComparisonResult compareParts(NSString *a, NSString *b) {
    if (isNumber(a) && isNumber(b)) return [@(a.integerValue) compare:@(b.integerValue)];
    return [@(isNumber(b)) compare:@(isNumber(a))] ?: [a compare:b];
}

@implementation SVVersion

+ (instancetype)versionWithString:(NSString *)string error:(NSError **)error {
    NSRegularExpression *form =
        [NSRegularExpression regularExpressionWithPattern:PATTERN options:0 error:NULL];
    NSTextCheckingResult *match =
        [form firstMatchInString:string options:0 range:NSMakeRange(0, string.length)];
    if (!match) {
        NSString *reason = [NSString stringWithFormat:@"'%@' is not a version", string];
        NSDictionary *info = @{NSLocalizedDescriptionKey : reason};
        if (error) *error = [NSError errorWithDomain:SVErrorDomain code:1 userInfo:info];
        return nil;
    }
    NSString * (^group)(NSUInteger) = ^(NSUInteger index) {
        NSRange range = [match rangeAtIndex:index];
        return range.location == NSNotFound ? nil : [string substringWithRange:range];
    };
    SVVersion *version = [self new];
    version->_major = group(1).integerValue;
    version->_minor = group(2).integerValue;
    version->_patch = group(3).integerValue;
    version->_prerelease = [group(4) componentsSeparatedByString:@"."] ?: @[];
    return version;
}

- (NSComparisonResult)compare:(SVVersion *)other {
    NSArray<NSString *> *ours = self.prerelease, *theirs = other.prerelease;
    NSComparisonResult order = [@(self.major) compare:@(other.major)]
                                   ?: [@(self.minor) compare:@(other.minor)]
                                   ?: [@(self.patch) compare:@(other.patch)]
                                   ?: [@(ours.count == 0) compare:@(theirs.count == 0)];
    for (NSUInteger i = 0; !order && i < MIN(ours.count, theirs.count); i++)
        order = compareParts(ours[i], theirs[i]);
    return order ?: [@(ours.count) compare:@(theirs.count)];
}

@end
