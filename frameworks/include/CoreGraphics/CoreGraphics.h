// CoreGraphics' geometry. Nothing that draws is here.

#include <CoreGraphics/CGAffineTransform.h>
#include <CoreGraphics/CGGeometry.h>
