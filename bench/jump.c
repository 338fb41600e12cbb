// The least that any objc_msgSend can do: one jump through memory. Built as a library of its own,
// it shows what the CPU charges for going there and back.
typedef long (*Step)(void *self, const void *target, long value);

long bare_jump(void *self, const void *target, long value) {
    return (*(const Step *)target)(self, target, value);
}
