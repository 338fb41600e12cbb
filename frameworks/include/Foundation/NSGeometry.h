// Base's header of this name. As on macOS, it brings CoreGraphics' geometry.

#include_next <Foundation/NSGeometry.h>

#include <CoreGraphics/CGGeometry.h>
