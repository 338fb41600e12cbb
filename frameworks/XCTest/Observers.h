// Telling the observers.

#import <XCTest/XCTestObservation.h>

@interface XCTestObservationCenter ()
/// Sends a message of one or two objects to each observer that has the method.
+ (void)objrt_send:(SEL)selector with:(id)first with:(id)second;
/// The same for an event's end, which goes to the latest observer first.
+ (void)objrt_sendInReverse:(SEL)selector with:(id)object;
/// Sends an issue by `selector`, or by `older` to an observer that has only that.
+ (void)objrt_sendIssue:(XCTIssue *)issue of:(id)test by:(SEL)selector or:(SEL)older;
@end
