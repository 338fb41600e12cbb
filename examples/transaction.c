// Makes a method all or nothing: if it returns NO or throws, a hook puts the object's state back.
#include <objc/objc-arc.h>
#include <objc/objc-exception.h>
#include <objc/typed.h>
#include <stdio.h>

typedef struct { long checking, savings; } Balances;

enum { SAVINGS_LIMIT = 100 };

// It can fail half way, with the money gone from one account and not yet in the other.
static BOOL save(id self, __attribute__((unused)) SEL _cmd, long amount) {
    Balances *balances = object_getIndexedIvars(self);
    balances->checking -= amount;
    if (balances->checking < 0) objc_exception_throw(self);
    if (balances->savings + amount > SAVINGS_LIMIT) return NO;
    balances->savings += amount;
    return YES;
}

static void begin(aspect_info_t *info, void *snapshot) {
    *(Balances *)snapshot = *(Balances *)object_getIndexedIvars(aspect_getInstance(info));
}

// A method that has thrown has no result, which reads as NO.
static void end(aspect_info_t *info, void *snapshot) {
    if (ASPECT_RESULT(info, BOOL)) return;
    *(Balances *)object_getIndexedIvars(aspect_getInstance(info)) = *(Balances *)snapshot;
}

typedef struct { id customer; long amount; BOOL saved; } Order;

static void place(void *context) {
    Order *order = context;
    order->saved = OBJRT_SEND(BOOL, order->customer, "save:", order->amount);
}

int main(void) {
    SEL sel = sel_registerName("save:");
    Class cls = objc_allocateClassPair(objc_getClass("NSObject"), "Customer", 0);
    OBJRT_ADD_METHOD(cls, sel, save, BOOL, long);
    objc_registerClassPair(cls);
    Balances snapshot;
    aspect_hookClass(cls, sel, AspectPositionBefore, begin, &snapshot, NULL, NULL);
    aspect_hookClass(cls, sel, AspectPositionAfter | AspectOptionAlways, end, &snapshot, NULL, NULL);

    id customer = class_createInstance(cls, sizeof(Balances));
    Balances *balances = object_getIndexedIvars(customer);
    balances->checking = 200;
    long amounts[] = {60, 500, 70, 40};
    for (int i = 0; i < 4; i++) {
        Order order = {customer, amounts[i], NO};
        objc_release(objrt_try(place, &order));
        printf("save %3ld: %-11s checking %3ld, savings %3ld\n", amounts[i],
               order.saved ? "committed" : "rolled back", balances->checking, balances->savings);
    }
    bool is_right = balances->checking == 100 && balances->savings == 100;
    objc_release(customer);
    return is_right ? 0 : 1;
}
