// Unit tests, with the Objective-C interface of Apple's XCTest. Link with `-framework XCTest`.

#import <XCTest/XCAbstractTest.h>
#import <XCTest/XCTIssue.h>
#import <XCTest/XCTSourceCodeContext.h>
#import <XCTest/XCTestAssertions.h>
#import <XCTest/XCTestCase.h>
#import <XCTest/XCTestObservation.h>
#import <XCTest/XCTestRun.h>
#import <XCTest/XCTestSkipping.h>
#import <XCTest/XCTestSuite.h>
