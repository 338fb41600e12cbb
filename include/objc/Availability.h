// The annotations that libobjc2's headers give to a program. Here none of them marks anything.

#ifndef OBJC_AVAILABILITY_H
#define OBJC_AVAILABILITY_H

#ifndef OBJC_PUBLIC
#define OBJC_PUBLIC
#endif
#ifndef OBJC_NONPORTABLE
#define OBJC_NONPORTABLE
#endif
#ifndef OBJC_DEPRECATED
#define OBJC_DEPRECATED
#endif
#ifndef OBJC_GNUSTEP_RUNTIME_UNSUPPORTED
#define OBJC_GNUSTEP_RUNTIME_UNSUPPORTED(feature)
#endif

#endif
