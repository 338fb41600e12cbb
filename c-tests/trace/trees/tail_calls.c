// A tail call is inside its caller, although it takes that one's place on the stack. A call that
// takes the place of one that longjmp has left is not.
#include "check.h"
#include <setjmp.h>

static jmp_buf landing;
static SEL hop;
static void *frames[3];

static long hop_on(METHOD, long left) {
    if (left < 0) longjmp(landing, 1);
    frames[left] = __builtin_frame_address(0);
    return left ? ((long (*)(id, SEL, long))objc_msgSend)(self, hop, left - 1) : 7;
}

static void drop(METHOD, id object) { objc_release(object); }

int main(void) {
    Class cls = make_class("NSObject", "T");
    hop = sel_registerName("hop:");
    ADD_CLASS_METHOD(cls, "hop:", hop_on, "q@:q");
    ADD_CLASS_METHOD(cls, "drop:", drop, "v@:@");

    if (!setjmp(landing)) SEND(long, cls, "hop:", -1L);
    //> +[T hop:](T, -1) <no return>
    SEND(long, cls, "hop:", 2L);
    //> +[T hop:](T, 2)
    //>   +[T hop:](T, 1)
    //>     +[T hop:](T, 0) = 7
    //>   = 7
    //> = 7
    CHECK(frames[0] == frames[1] && frames[1] == frames[2]);
    SEND(void, cls, "drop:", class_createInstance(cls, 0));
    //> +[T drop:](T, <T 0x>)
    //>   -[NSObject dealloc](<T 0x>)
}
