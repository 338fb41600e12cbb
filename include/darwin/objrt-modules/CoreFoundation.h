// A module map can name only a header whose path it knows.
#pragma clang module import Foundation
#include <CoreFoundation/CoreFoundation.h>
