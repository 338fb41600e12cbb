// A plug-in with no Objective-C. Its builds differ only in the size of this frame.
void relay(void (*work)(void)) {
    char room[ROOM] = {0};
    __asm__ volatile("" : : "r"(room) : "memory");
    work();
    __asm__ volatile("" : : "r"(room) : "memory");
}
