// Says whether small objects are blocks of malloc's own. With an argument, also reads a freed one.
#import <Foundation/Foundation.h>
#include <stdio.h>

int main(int argc, char **argv) {
    // With no word of malloc's between them, neighbours in a slab are as far apart as they are large.
    enum { COUNT = 1000, HEADER = 16, SIZE = 48 };
    char *objects[COUNT];
    int packed = 0;
    for (int i = 0; i < COUNT; i++) {
        objects[i] = (char *)class_createInstance(NSObject.class, SIZE - sizeof(Class));
        packed += i > 0 && objects[i] == objects[i - 1] + HEADER + SIZE;
    }
    puts(packed > COUNT / 2 ? "slabs" : "malloc");
    fflush(stdout);
    for (int i = 0; i < COUNT; i++) [(id)objects[i] release];
    return argc > 1 && *(volatile char *)(objects[COUNT / 2] + sizeof(Class)) == 1;
}
