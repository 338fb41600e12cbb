// Unit tests, with the Objective-C interface of Apple's XCTest. Link with `-framework XCTest`.

#import <XCTest/XCAbstractTest.h>
#import <XCTest/XCTExpectedFailure.h>
#import <XCTest/XCTIssue.h>
#import <XCTest/XCTKVOExpectation.h>
#import <XCTest/XCTNSNotificationExpectation.h>
#import <XCTest/XCTNSPredicateExpectation.h>
#import <XCTest/XCTSourceCodeContext.h>
#import <XCTest/XCTWaiter.h>
#import <XCTest/XCTestAssertions.h>
#import <XCTest/XCTestCase+AsynchronousTesting.h>
#import <XCTest/XCTestCase.h>
#import <XCTest/XCTestExpectation.h>
#import <XCTest/XCTestObservation.h>
#import <XCTest/XCTestRun.h>
#import <XCTest/XCTestSkipping.h>
#import <XCTest/XCTestSuite.h>
