// Prints which of the files beside this one are in the process.
#import <objc/NSObject.h>
#import <objc/runtime.h>
#include <stdio.h>

int main(void) {
    printf("has");
    if (class_getClassMethod([NSObject class], sel_registerName("extra"))) printf(" category");
    if (objc_getClass("Unnamed")) printf(" class");
    puts("");
}
