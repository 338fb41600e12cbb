// What Apple's NSObject has and Base's lacks, and the names that Apple gives to kinds of strings.

#import <Foundation/NSBundle.h>
#import <Foundation/NSObject.h>

typedef NSString *NSCalendarIdentifier;
typedef NSString *NSErrorUserInfoKey;
typedef NSString *NSFileAttributeKey;
typedef NSString *NSFileAttributeType;
typedef NSString *NSKeyValueOperator;
typedef NSString *NSLocaleKey;
typedef NSString *NSStreamPropertyKey;
typedef NSString *NSURLFileResourceType;
typedef NSString *NSURLResourceKey;
typedef NSString *NSValueTransformerName;

/// In an error's `userInfo`, a text for programmers.
FOUNDATION_EXPORT NSErrorUserInfoKey const NSDebugDescriptionErrorKey;

#define NSLocalizedStringWithDefaultValue(key, tableName, bundle, fallback, comment) \
    [(bundle) localizedStringForKey:(key) value:(fallback) table:(tableName)]

@interface NSObject (Darwin)
/// The object's `description`, unless its class has more to tell a debugger.
@property(readonly, copy) NSString *debugDescription;
/// The class's `description`.
+ (NSString *)debugDescription;
@end
