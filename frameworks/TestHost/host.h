// The parts of the host, which objrt-test links into each test program. It is a library, so that it
// starts before any +load of the program.

#include <stdbool.h>
#include <stdint.h>

#pragma GCC visibility push(hidden)

// Takes the socket that objrt-test gives as the standard input.
void openChannel(void);
// False in a program that was started by hand, and in the child of a test that forks.
bool hasChannel(void);
bool isForkedChild(void);

// A signal handler may call this.
void tell(const char *kind, const char *file, uintptr_t number, const char *text);
// Waits for the answer, so that objrt-test knows which output came before the event.
bool ask(const char *kind, const char *file, uintptr_t number, const char *text);

// Reports the stack when the process crashes, calls `exit`, or is told that its time is up.
void watchForTheEnd(void);
void allowExit(void);
// Lets this thread handle the overflow of its stack. Each new thread does this as it starts.
void addSignalStack(void);

#pragma GCC visibility pop
