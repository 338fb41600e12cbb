// Four-character codes as strings, which FMDB uses. Base 1.31's functions of these names give nothing.

#import <Foundation/Foundation.h>

NSString *NSFileTypeForHFSTypeCode(NSUInteger code) {
    uint8_t quoted[] = {'\'', code >> 24, code >> 16, code >> 8, code, '\''};
    return [[[NSString alloc] initWithBytes:quoted length:sizeof quoted
                                   encoding:NSMacOSRomanStringEncoding] autorelease];
}

NSUInteger NSHFSTypeCodeFromFileType(NSString *type) {
    NSData *data = [type dataUsingEncoding:NSMacOSRomanStringEncoding];
    const uint8_t *quoted = data.bytes;
    if (data.length != 6 || quoted[0] != '\'' || quoted[5] != '\'') return 0;
    return (uint32_t)quoted[1] << 24 | quoted[2] << 16 | quoted[3] << 8 | quoted[4];
}
