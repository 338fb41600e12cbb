// The static library links into one program with another Rust static library.
#include <objc/runtime.h>
#include <stdbool.h>

bool neighbour_catches_a_panic(void);

int main(void) { return objc_getClass("NSObject") && neighbour_catches_a_panic() ? 0 : 1; }
