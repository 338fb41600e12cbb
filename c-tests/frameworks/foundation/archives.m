// Secure keyed archives: a class that is not allowed is never instantiated, and failures are errors.
#import "expect.h"

static int decoded;

@interface Plain : NSObject <NSCoding>
@end
@implementation Plain
- (void)encodeWithCoder:(UNUSED NSCoder *)coder {}
- (instancetype)initWithCoder:(UNUSED NSCoder *)coder {
    decoded++;
    return [super init];
}
@end

@interface Box : NSObject <NSSecureCoding>
@property id label;
@end
@implementation Box
+ (BOOL)supportsSecureCoding { return YES; }
- (void)encodeWithCoder:(NSCoder *)coder { [coder encodeObject:self.label forKey:@"label"]; }
- (instancetype)initWithCoder:(NSCoder *)coder {
    decoded++;
    self = [super init];
    _label = [coder decodeObjectOfClass:NSString.class forKey:@"label"];
    return self;
}
@end

static Box *box(id label) {
    Box *made = [Box new];
    made.label = label;
    return made;
}

static NSError *error;

static id round_trip(id root, NSArray *classes) {
    NSError *failure = nil;
    id copy = [NSKeyedUnarchiver unarchivedObjectOfClasses:[NSSet setWithArray:classes]
                                                  fromData:[NSKeyedArchiver archivedDataWithRootObject:root]
                                                     error:&failure];
    CHECK(!copy != !failure);
    error = failure;
    return copy;
}

static void check_classes(void) {
    CHECK(!round_trip(@[ box(@"a") ], @[ NSArray.class ]) && !decoded);
    CHECK(error.code == NSCoderReadCorruptError && [error.localizedDescription containsString:@"'Box'"]);
    CHECK(!round_trip(@{@"k" : [Plain new]}, @[ NSDictionary.class, Plain.class ]) && !decoded);
    CHECK(!round_trip(box(box(@"inner")), @[ Box.class ]) && decoded == 1);
    CHECK(!round_trip(box(@1), @[ Box.class ]));
    CHECK(!round_trip(@"text", @[ NSNumber.class ]));
    Box *shared = box(@"a");
    CHECK(!round_trip(@[ shared, box(shared) ], @[ NSArray.class, Box.class ]));
    CHECK_SAME([round_trip(@[ shared, box(nil) ], @[ NSArray.class, Box.class ]) valueForKey:@"label"],
               @[ @"a", NSNull.null ]);
    CHECK(!round_trip(nil, @[ Box.class ]) && error.code == NSCoderValueNotFoundError);

    NSData *nested = [NSKeyedArchiver archivedDataWithRootObject:@[ @[ shared ] ]];
    CHECK(![NSKeyedUnarchiver unarchivedArrayOfObjectsOfClass:Box.class fromData:nested error:NULL]);
    CHECK([NSKeyedUnarchiver unarchiveTopLevelObjectWithData:nested error:NULL]);
}

static void check_own_classes(void) {
    NSMutableIndexSet *indexes = [NSMutableIndexSet indexSetWithIndex:1];
    [indexes addIndex:5];
    NSArray *values = @[
        @"a", @"b".mutableCopy, @1, @2.5, @YES, utf8(@"a"), utf8(@"b").mutableCopy, NSNull.null, NSUUID.UUID,
        [NSDate dateWithTimeIntervalSince1970:1], [NSURL URLWithString:@"file:///a"], indexes,
        [NSSet setWithObject:@1], [NSOrderedSet orderedSetWithObject:@1], [NSIndexPath indexPathWithIndex:3],
        [NSValue valueWithRange:NSMakeRange(1, 2)], [NSValue valueWithRect:NSMakeRect(1, 2, 3, 4)],
        [NSDecimalNumber decimalNumberWithString:@"1.25"],
        [NSTimeZone timeZoneForSecondsFromGMT:3600], [NSLocale localeWithLocaleIdentifier:@"de_DE"],
        [NSError errorWithDomain:@"domain" code:3 userInfo:@{@"k" : @"v"}]
    ];
    for (id value in values) {
        CHECK([NSKeyedArchiver archivedDataWithRootObject:value requiringSecureCoding:YES error:NULL]);
        CHECK_SAME(round_trip(value, @[ [value classForKeyedArchiver] ]) ?: error, value);
    }
}

static void check_failures(void) {
    NSError *failure;
    CHECK(![NSKeyedArchiver archivedDataWithRootObject:@[ box([Plain new]) ] requiringSecureCoding:YES
                                                 error:&failure]);
    CHECK_EQUAL(failure.code, NSCoderInvalidValueError);
    for (NSString *text in @[ @"", @"junk", @"(a, b)", @"{a = b;}", @"{\"$objects\" = b;}", @"bplist00" ]) {
        failure = nil;
        CHECK(![[NSKeyedUnarchiver alloc] initForReadingFromData:utf8(text) error:&failure]);
        CHECK_EQUAL(failure.code, NSCoderReadCorruptError);
    }

    NSKeyedArchiver *archiver = [[NSKeyedArchiver alloc] initRequiringSecureCoding:YES];
    [archiver encodeObject:box(@"a") forKey:NSKeyedArchiveRootObjectKey];
    NSKeyedUnarchiver *unarchiver = [[NSKeyedUnarchiver alloc] initForReadingFromData:archiver.encodedData
                                                                                error:NULL];
    unarchiver.decodingFailurePolicy = NSDecodingFailurePolicyRaiseException;
    CHECK_RAISES(NSInvalidUnarchiveOperationException, [unarchiver decodeObjectForKey:@"root"]);
    CHECK([unarchiver decodeObjectOfClass:Box.class forKey:@"root"]);
    unarchiver.decodingFailurePolicy = NSDecodingFailurePolicySetErrorAndReturn;
    CHECK(![unarchiver decodePropertyListForKey:@"root"] && unarchiver.error);
    CHECK(![unarchiver decodeObjectOfClass:Box.class forKey:@"root"]);
}

static void check_large_integers(void) {
    NSArray *numbers = @[ @(UINT64_MAX), @-1, @(1ULL << 63), @(INT64_MAX), @(INT64_MIN) ];
    CHECK_SAME([round_trip(numbers, @[ NSArray.class ]) valueForKey:@"stringValue"],
               [numbers valueForKey:@"stringValue"]);
}

static id integer_in_xml(NSString *text) {
    NSString *list = [NSString stringWithFormat:@"<?xml version=\"1.0\"?><plist><array><integer>%@</integer>"
                                                @"<string>next</string></array></plist>", text];
    NSArray *read = [NSPropertyListSerialization propertyListWithData:utf8(list) options:0 format:NULL error:NULL];
    CHECK(!read || [read[1] isEqual:@"next"]);
    return [read[0] stringValue];
}

static void check_integers_in_xml(void) {
    for (NSString *same in @[ @"18446744073709551615", @"9223372036854775808", @"-9223372036854775808", @"0" ])
        CHECK_SAME(integer_in_xml(same), same);
    CHECK_SAME(integer_in_xml(@"\r\n -5 "), @"-5");
    CHECK_SAME(integer_in_xml(@"0x1F"), @"31");
    CHECK_SAME(integer_in_xml(@"+010"), @"10");
    for (NSString *bad in @[ @"", @"12x", @"--1", @"18446744073709551616", @"-9223372036854775809" ])
        CHECK(!integer_in_xml(bad));
}

// It reads a number where it wrote a string.
@interface Confused : Box
@end
@implementation Confused
- (instancetype)initWithCoder:(NSCoder *)coder {
    self = [super initWithCoder:coder];
    [coder decodeIntegerForKey:@"label"];
    return self;
}
@end

static unsigned live_objects(void) {
    unsigned count = 0;
    __unsafe_unretained id *all = objrt_copyInstances(NSObject.class, &count);
    for (unsigned i = 0; i < count; i++) CFRelease((__bridge CFTypeRef)all[i]);
    free(all);
    return count;
}

static void check_failures_leave_nothing(void) {
    Box *bad = box(@1), *confused = [Confused new];
    confused.label = @"text";
    NSArray *roots = @[
        confused, [NSMutableArray arrayWithObject:bad], @{@"k" : bad}, [NSSet setWithObject:bad],
        [NSError errorWithDomain:@"domain" code:1 userInfo:@{@"k" : bad}]
    ];
    for (id root in roots) {
        unsigned before = 0;
        for (int round = 0; round < 4; round++) @autoreleasepool {
            if (round == 1) before = live_objects();
            CHECK(!round_trip(root, @[ Box.class, [root classForKeyedArchiver] ]));
        }
        CHECK_EQUAL(live_objects(), before);
    }

    NSData *data = [NSKeyedArchiver archivedDataWithRootObject:@[ box(@"a") ].mutableCopy];
    NSKeyedUnarchiver *unarchiver = [[NSKeyedUnarchiver alloc] initForReadingFromData:data error:NULL];
    NSSet *classes = [NSSet setWithObject:NSArray.class];
    CHECK(![unarchiver decodeTopLevelObjectOfClasses:classes forKey:@"root" error:NULL]);
    classes = [classes setByAddingObject:Box.class];
    CHECK_SAME([[unarchiver decodeTopLevelObjectOfClasses:classes forKey:@"root" error:NULL] valueForKey:@"label"],
               @[ @"a" ]);
}

int main(void) {
    @autoreleasepool {
        check_classes();
        check_own_classes();
        check_failures();
        check_large_integers();
        check_integers_in_xml();
        check_failures_leave_nothing();
    }
}
