// The half of Darwin's old system log that writes. A message is a line on standard error, as one of os_log
// is. Nothing is stored, so nothing can be searched for.

#ifndef OBJRT_ASL_H
#define OBJRT_ASL_H

#include <stdint.h>
#include <sys/cdefs.h>

// A message is a set of keys with their values. A client is the keys that its messages have by default.
typedef struct __asl_object_s *asl_object_t, *aslclient, *aslmsg;

#define ASL_TYPE_MSG 0

#define ASL_LEVEL_EMERG 0
#define ASL_LEVEL_ALERT 1
#define ASL_LEVEL_CRIT 2
#define ASL_LEVEL_ERR 3
#define ASL_LEVEL_WARNING 4
#define ASL_LEVEL_NOTICE 5
#define ASL_LEVEL_INFO 6
#define ASL_LEVEL_DEBUG 7

#define ASL_KEY_SENDER "Sender"
#define ASL_KEY_FACILITY "Facility"
#define ASL_KEY_LEVEL "Level"
#define ASL_KEY_MSG "Message"
#define ASL_KEY_READ_UID "ReadUID"

__BEGIN_DECLS

aslclient asl_open(const char *sender, const char *facility, uint32_t options);
// NULL for any type but a message's.
aslmsg asl_new(uint32_t type);
void asl_release(asl_object_t object);
#define asl_close asl_release
#define asl_free asl_release

const char *asl_get(asl_object_t object, const char *key);
// These two give zero for success. As on Darwin, the info and debug levels are not written.
int asl_set(asl_object_t object, const char *key, const char *value);
int asl_send(aslclient client, aslmsg message);

__END_DECLS

#endif
