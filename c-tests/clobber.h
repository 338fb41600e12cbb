// Overwrites every register that a function need not keep.
#ifndef CLOBBER_H
#define CLOBBER_H

#ifdef __x86_64__

#define EACH_VECTOR(instruction) \
    ".irp n,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15\n" instruction "\n.endr"
#define VECTORS                                                                              \
    "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", "xmm10", \
        "xmm11", "xmm12", "xmm13", "xmm14", "xmm15"

static inline void clobber_registers(void) {
    __asm__ volatile(EACH_VECTOR("pcmpeqd %%xmm\\n, %%xmm\\n") ::: VECTORS);
    if (__builtin_cpu_supports("avx2"))
        __asm__ volatile(EACH_VECTOR("vpcmpeqd %%ymm\\n, %%ymm\\n, %%ymm\\n") ::: VECTORS);
    if (__builtin_cpu_supports("avx512f"))
        __asm__ volatile(EACH_VECTOR("vpternlogd $255, %%zmm\\n, %%zmm\\n, %%zmm\\n") ::: VECTORS);
    // A function may fill the x87 stack, which ruins whatever was left on it.
    __asm__ volatile(".rept 8\nfld1\n.endr\n.rept 8\nfstp %%st(0)\n.endr\n"
                     ".irp n,rax,rcx,rdx,rsi,rdi,r8,r9,r10,r11\nmov $-1, %%\\n\n.endr"
                     ::: "rax", "rcx", "rdx", "rsi", "rdi", "r8", "r9", "r10", "r11");
}

#else

static inline void clobber_registers(void) {
    // A function keeps only the lower halves of v8 to v15.
    __asm__ volatile(
        ".irp n,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17\nmov x\\n, -1\n.endr\n"
        ".irp n,8,9,10,11,12,13,14,15\nmov v\\n\\().d[1], x0\n.endr\n"
        ".irp n,0,1,2,3,4,5,6,7,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31\n"
        "dup v\\n\\().2d, x0\n.endr"
        ::: "x0", "x1", "x2", "x3", "x4", "x5", "x6", "x7", "x8", "x9", "x10", "x11", "x12", "x13",
            "x14", "x15", "x16", "x17", "v0", "v1", "v2", "v3", "v4", "v5", "v6", "v7", "v16",
            "v17", "v18", "v19", "v20", "v21", "v22", "v23", "v24", "v25", "v26", "v27", "v28",
            "v29", "v30", "v31");
}

#endif

#endif
