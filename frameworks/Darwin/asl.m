// Darwin's old system log, onto standard error. Its objects are dictionaries of C strings.

#import <Foundation/Foundation.h>
#include <asl.h>
#include <errno.h>

aslmsg asl_new(uint32_t type) { return type == ASL_TYPE_MSG ? (aslmsg)[NSMutableDictionary new] : NULL; }
void asl_release(asl_object_t object) { [(id)object release]; }

aslclient asl_open(const char *sender, const char *facility, __unused uint32_t options) {
    aslclient client = asl_new(ASL_TYPE_MSG);
    asl_set(client, ASL_KEY_SENDER, sender);
    asl_set(client, ASL_KEY_FACILITY, facility);
    return client;
}

static NSData *data_of(const char *text) { return [NSData dataWithBytes:text length:strlen(text) + 1]; }

const char *asl_get(asl_object_t object, const char *key) {
    @autoreleasepool {
        return key ? [[(id)object objectForKey:data_of(key)] bytes] : NULL;
    }
}

int asl_set(asl_object_t object, const char *key, const char *value) {
    if (!object || !key || !value) return -1;
    @autoreleasepool {
        [(id)object setObject:data_of(value) forKey:data_of(key)];
    }
    return 0;
}

int asl_send(aslclient client, aslmsg message) {
    if (!message) return -1;
    if (atoi(asl_get(message, ASL_KEY_LEVEL) ?: "0") > ASL_LEVEL_NOTICE) return 0;
    const char *sender = asl_get(message, ASL_KEY_SENDER) ?: asl_get(client, ASL_KEY_SENDER);
    const char *text = asl_get(message, ASL_KEY_MSG) ?: "";
    return fprintf(stderr, "%s: %s\n", sender ?: program_invocation_short_name, text) < 0 ? -1 : 0;
}
