// Subclasses work after their superclass, in another library, has grown.
#import "ivars.h"

int main(void) {
    const char *names[] = {"Tucked", "Packed", "Attributed", "Derived"};
    for (int i = 0; i < 4; i++) {
        Base *objects[16];
        for (int j = 0; j < 16; j++) [objects[j] = [objc_getClass(names[i]) new] fill];
        for (int j = 0; j < 16; j++) {
            CHECK(objects[j]);
            [objects[j] check];
            RELEASE(objects[j]);
        }
    }
}
