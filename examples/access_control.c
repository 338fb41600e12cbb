// Guards one object: a hook vetoes the calls that the current user may not make.
#include <objc/objc-arc.h>
#include <objc/typed.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static _Thread_local const char *current_user;
static int deletions;

static BOOL delete_row(__attribute__((unused)) id self, __attribute__((unused)) SEL _cmd, int row) {
    printf("%s deleted row %d\n", current_user, row);
    deletions++;
    return YES;
}

// A call that is not passed on returns zero, which here is NO.
static void require_user(aspect_info_t *info, void *owner) {
    if (!strcmp(current_user, owner)) {
        aspect_invokeOriginal(info);
    } else {
        printf("%s may not send %s\n", current_user, sel_getName(aspect_getSelector(info)));
    }
}

static BOOL delete_as(const char *user, id table, int row) {
    current_user = user;
    return OBJRT_SEND(BOOL, table, "deleteRow:", row);
}

int main(void) {
    SEL sel = sel_registerName("deleteRow:");
    Class cls = objc_allocateClassPair(objc_getClass("NSObject"), "Table", 0);
    OBJRT_ADD_METHOD(cls, sel, delete_row, BOOL, int);
    objc_registerClassPair(cls);
    id payroll = class_createInstance(cls, 0), scratch = class_createInstance(cls, 0);

    // The hook owns its copy of the name, and frees it when the table dies.
    aspect_error_t error;
    char *owner = strdup("admin");
    aspect_token_t guard =
        aspect_hookObject(payroll, sel, AspectPositionInstead, require_user, owner, free, &error);
    if (!guard) {
        fprintf(stderr, "%s\n", error.message);
        free(owner);
        return 1;
    }
    bool is_right = !delete_as("guest", payroll, 1) && delete_as("admin", payroll, 2) &&
                    delete_as("guest", scratch, 3);

    objc_release(payroll);
    objc_release(scratch);
    return is_right && deletions == 2 ? 0 : 1;
}
