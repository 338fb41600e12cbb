// Finds the source line of a failure that comes with only a call stack.

#import <XCTest/XCTSourceCodeContext.h>

#pragma GCC visibility push(hidden)

/// Return addresses, innermost first, as far as the step that is running.
NSArray<NSNumber *> *objrt_xct_callStack(void);

/// From now on, whatever is thrown keeps the call stack of its first throw.
void objrt_xct_watchThrows(void);
NSArray<NSNumber *> *objrt_xct_callStackOfThrow(id thrown);

/// The location is that of the innermost frame outside XCTest, Foundation and the runtime. There is none
/// unless that code was compiled with -g, and addr2line is in PATH.
XCTSourceCodeContext *objrt_xct_contextOf(NSArray<NSNumber *> *callStack);

#pragma GCC visibility pop
