// os_log, onto standard error.

#import <Foundation/NSAutoreleasePool.h>
#import <Foundation/NSDictionary.h>
#import <Foundation/NSString.h>
#include <errno.h>
#include <os/lock.h>
#include <os/log.h>

@interface ObjrtLog : NSObject <OS_os_log> {
@public
    char *heading;
}
@end

@implementation ObjrtLog
@end

// A heading of nil is that of the disabled log.
static os_log_t log_with_heading(NSString *heading) {
    static os_unfair_lock lock;
    static NSMutableDictionary *logs;
    os_unfair_lock_lock(&lock);
    if (!logs) logs = [NSMutableDictionary new];
    ObjrtLog *log = logs[heading ?: @"disabled"];
    if (!log) {
        logs[heading ?: @"disabled"] = log = [ObjrtLog new];
        if (heading) log->heading = strdup(heading.UTF8String);
    }
    os_unfair_lock_unlock(&lock);
    return log;
}

os_log_t objrt_log_default(void) { return log_with_heading(@""); }
os_log_t objrt_log_disabled(void) { return log_with_heading(nil); }

os_log_t os_log_create(const char *subsystem, const char *category) {
    @autoreleasepool {
        return [log_with_heading([NSString stringWithFormat:@"[%@:%@] ", @(subsystem), @(category)]) retain];
    }
}

bool os_log_type_enabled(os_log_t log, __unused os_log_type_t type) {
    return log && ((ObjrtLog *)log)->heading;
}

// Takes one argument, and gives its text for the caller to free. `spec` is printf's, without any `*`.
static char *format_argument(char *spec, const char *notes, va_list *arguments, int error) {
    char *text = NULL, *conversion = spec + strlen(spec) - 1;
    int length = 0;
    if (*conversion == 'm') return strdup(strerror(error));
    if (*conversion == '@') {
        *conversion = 's';
        length = asprintf(&text, spec, [va_arg(*arguments, id) description].UTF8String ?: "(null)");
    } else if (strchr("aAeEfFgG", *conversion)) {
        length = strchr(spec, 'L') ? asprintf(&text, spec, va_arg(*arguments, long double))
                                   : asprintf(&text, spec, va_arg(*arguments, double));
    } else if (strchr("sSpPn", *conversion)) {
        if (strchr("Pn", *conversion)) spec = "%p";
        length = asprintf(&text, spec, va_arg(*arguments, void *));
    } else if (strpbrk(spec, "lqjzt")) {
        length = asprintf(&text, spec, va_arg(*arguments, long));
    } else {
        int value = va_arg(*arguments, int);
        if (strstr(notes, "bool")) return strdup(value ? "true" : "false");
        if (strstr(notes, "BOOL")) return strdup(value ? "YES" : "NO");
        length = strstr(notes, "errno") ? asprintf(&text, "[%d: %s]", value, strerror(value))
                                        : asprintf(&text, spec, value);
    }
    return length < 0 ? NULL : text;
}

// Writes the directive that follows a `%`, and gives what comes after it.
static const char *write_directive(FILE *line, const char *format, va_list *arguments, int error) {
    char notes[128] = "", spec[64] = "%";
    if (*format == '{') {
        size_t length = strcspn(format, "}");
        snprintf(notes, sizeof notes, "%.*s", (int)length, format);
        format += length + (format[length] != 0);
    }
    size_t used = 1;
    for (; *format && strchr("-+ #'.*0123456789hlLqjzt", *format) && used < 48; format++) {
        if (*format == '*') used += sprintf(spec + used, "%d", va_arg(*arguments, int));
        else spec[used++] = *format;
    }
    if (!*format) return format;
    spec[used] = *format;
    char *text = *format == '%' ? strdup("%") : format_argument(spec, notes, arguments, error);
    fputs(strstr(notes, "private") || strstr(notes, "sensitive") ? "<private>" : text ?: "", line);
    free(text);
    return format + 1;
}

void objrt_log_write(os_log_t log, os_log_type_t type, const char *format, ...) {
    if (!os_log_type_enabled(log, type)) return;
    int error = errno;
    char *text;
    size_t length;
    FILE *line = open_memstream(&text, &length);
    if (!line) return;
    fputs(((ObjrtLog *)log)->heading, line);
    va_list arguments;
    va_start(arguments, format);
    @autoreleasepool {
        while (*format) {
            if (*format == '%') format = write_directive(line, format + 1, &arguments, error);
            else fputc(*format++, line);
        }
    }
    va_end(arguments);
    fputc('\n', line);
    fclose(line);
    fwrite(text, 1, length, stderr);
    free(text);
    errno = error;
}
