// Builds a class at run time, sends it messages, replaces a method, hooks it, and times the sends.
#include <objc/objc-arc.h>
#include <objc/typed.h>
#include <stdio.h>
#include <time.h>

typedef long (*Deposit)(id, SEL, long);

static long deposit(id self, __attribute__((unused)) SEL _cmd, long amount) {
    return *(long *)object_getIndexedIvars(self) += amount;
}

static long deposit_with_bonus(id self, SEL _cmd, long amount) {
    return deposit(self, _cmd, amount + 1);
}

static void announce(aspect_info_t *info, void *label) {
    long amount = ASPECT_ARGUMENT(info, 2, long), balance = ASPECT_RESULT(info, long);
    printf("    %s: amount %ld, result %ld\n", (const char *)label, amount, balance);
}

static void cap(aspect_info_t *info, void *limit) {
    long amount = ASPECT_ARGUMENT(info, 2, long);
    if (amount > *(long *)limit) {
        printf("    instead: %ld is over the limit of %ld\n", amount, *(long *)limit);
        ASPECT_SET_ARGUMENT(info, 2, long, *(long *)limit);
    }
    aspect_invokeOriginal(info);
}

static void count(__attribute__((unused)) aspect_info_t *info, void *calls) { ++*(long *)calls; }

// The best of several runs, since other programs share the machine.
static double nanoseconds(Deposit volatile function, id account, SEL sel) {
    enum { CALLS = 1000000 };
    Deposit call = function;
    double best = 1e9;
    for (int run = 0; run < 7; run++) {
        clock_t start = clock();
        for (int i = 0; i < CALLS; i++) call(account, sel, 0);
        double each = (double)(clock() - start) / CLOCKS_PER_SEC * 1e9 / CALLS;
        if (each < best) best = each;
    }
    return best;
}

int main(void) {
    SEL sel = sel_registerName("deposit:");
    Class cls = objc_allocateClassPair(objc_getClass("NSObject"), "Account", 0);
    OBJRT_ADD_METHOD(cls, "deposit:", deposit, long, long);
    objc_registerClassPair(cls);

    id account = class_createInstance(cls, sizeof(long));
    long balance = OBJRT_SEND(long, account, "deposit:", 10L);
    printf("A class built at run time:\n  [account deposit:10] = %ld\n", balance);

    method_setImplementation(class_getInstanceMethod(cls, sel), (IMP)deposit_with_bonus);
    balance = OBJRT_SEND(long, account, "deposit:", 10L);
    printf("Its method replaced:\n  [account deposit:10] = %ld\n", balance);

    long limit = 100;
    aspect_token_t hooks[] = {
        aspect_hookClass(cls, sel, AspectPositionBefore, announce, "before", NULL, NULL),
        aspect_hookClass(cls, sel, AspectPositionInstead, cap, &limit, NULL, NULL),
        aspect_hookClass(cls, sel, AspectPositionAfter, announce, "after", NULL, NULL),
    };
    puts("Hooked before, instead and after:");
    balance = OBJRT_SEND(long, account, "deposit:", 5000L);
    printf("  [account deposit:5000] = %ld\n", balance);
    for (int i = 0; i < 3; i++) aspect_remove(hooks[i], NULL);

    long calls = 0;
    double c_call = nanoseconds(deposit_with_bonus, account, sel);
    double sent = nanoseconds((Deposit)objc_msgSend, account, sel);
    aspect_hookClass(cls, sel, AspectPositionBefore, count, &calls, NULL, NULL);
    aspect_hookClass(cls, sel, AspectPositionAfter, count, &calls, NULL, NULL);
    double hooked = nanoseconds((Deposit)objc_msgSend, account, sel);
    printf("What it costs:\n  C call               %5.1f ns\n", c_call);
    printf("  send                 %5.1f ns  %.1f times the C call\n", sent, sent / c_call);
    printf("  send with two hooks  %5.1f ns  %.1f times\n", hooked, hooked / c_call);

    objc_release(account);
    return balance == 122 && calls > 0 ? 0 : 1;
}
