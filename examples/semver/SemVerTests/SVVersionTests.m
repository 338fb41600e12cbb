// objrt-test examples/semver

@import SemVer;
@import XCTest;

@interface SVVersionTests : XCTestCase
@end

@implementation SVVersionTests

static SVVersion *parse(NSString *string) { return [SVVersion versionWithString:string error:NULL]; }

- (void)testReadsEachPart {
    SVVersion *version = parse(@"1.4.12-beta.2+linux");
    XCTAssertEqual(version.major, 1);
    XCTAssertEqual(version.minor, 4);
    XCTAssertEqual(version.patch, 12);
    XCTAssertEqualObjects(version.prerelease, (@[ @"beta", @"2" ]));
}

- (void)testRefusesWhatIsNotAVersion {
    for (NSString *string in @[ @"", @"1.4", @"01.4.0", @"1.4.0-", @"1.4.0-beta..2" ]) {
        NSError *error;
        XCTAssertNil([SVVersion versionWithString:string error:&error], @"%@", string);
        XCTAssertEqualObjects(error.domain, SVErrorDomain);
    }
}

- (void)testOrdersVersions {
    NSString *path = [[NSBundle bundleForClass:self.class] pathForResource:@"ascending" ofType:@"json"];
    NSData *json = [NSData dataWithContentsOfFile:path];
    NSArray<NSString *> *ascending = [NSJSONSerialization JSONObjectWithData:json options:0 error:NULL];
    XCTAssertGreaterThan(ascending.count, 1);
    for (NSUInteger i = 1; i < ascending.count; i++) {
        SVVersion *earlier = parse(ascending[i - 1]), *later = parse(ascending[i]);
        XCTAssertEqual([earlier compare:later], NSOrderedAscending, @"%@", ascending[i]);
        XCTAssertEqual([later compare:earlier], NSOrderedDescending, @"%@", ascending[i]);
    }
}

- (void)testIgnoresTheBuild {
    XCTAssertEqual([parse(@"2.0.0+monday") compare:parse(@"2.0.0+friday")], NSOrderedSame);
}

@end
