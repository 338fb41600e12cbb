// Apple's time zones also go by the aliases that ICU knows, such as "PST". Base's are only the system's.

#import <unicode/ucal.h>

#import "overriding.h"

static NSString *canonicalName(NSString *name) {
    UChar given[64], canonical[64];
    if (!name.length || name.length > 64) return nil;
    [name getCharacters:given range:NSMakeRange(0, name.length)];
    UErrorCode status = U_ZERO_ERROR;
    int32_t length = ucal_getCanonicalTimeZoneID(given, (int32_t)name.length, canonical, 64, NULL, &status);
    return U_SUCCESS(status) ? [NSString stringWithCharacters:canonical length:length] : nil;
}

@implementation NSTimeZone (Darwin)

+ (NSTimeZone *)timeZoneWithName:(NSString *)name {
    NSTimeZone *zone = [self timeZoneWithName:name data:nil];
    NSString *canonical = zone ? nil : canonicalName(name);
    NSData *rules = canonical ? [self timeZoneWithName:canonical data:nil].data : nil;
    return rules ? [self timeZoneWithName:name data:rules] : zone;
}

@end
