// Base's header of this name. Its library comes first in a link, so ours of these have other symbols.

#import <Foundation/NSObject.h>

FOUNDATION_EXPORT NSString *NSFileTypeForHFSTypeCode(NSUInteger code) __asm__("objrt_fileTypeForCode");
FOUNDATION_EXPORT NSUInteger NSHFSTypeCodeFromFileType(NSString *type) __asm__("objrt_codeForFileType");

#include_next <Foundation/NSHFSFileTypes.h>
