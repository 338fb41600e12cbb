// The structs that a C file has declared with OBJRT_STRUCT. Nothing here is for a program to use.
//
// _Generic must list them all, and a macro cannot add to another. But it can restore a definition
// that was saved. So the lists are saved here, longest first, and each declaration restores the
// next. OBJRT_SLOT is the number of the last one.

#ifndef OBJC_OBJRT_TYPED_SLOTS_H
#define OBJC_OBJRT_TYPED_SLOTS_H

#define OBJRT_NEXT_SLOT _Pragma("pop_macro(\"OBJRT_SLOT\")")
#define OBJRT_SLOTS(F) OBJRT_JOIN(OBJRT_SLOTS_, OBJRT_SLOT)(F)

#define OBJRT_SLOTS_0(F)
#define OBJRT_SLOTS_1(F) OBJRT_SLOTS_0(F) F(1)
#define OBJRT_SLOTS_2(F) OBJRT_SLOTS_1(F) F(2)
#define OBJRT_SLOTS_3(F) OBJRT_SLOTS_2(F) F(3)
#define OBJRT_SLOTS_4(F) OBJRT_SLOTS_3(F) F(4)
#define OBJRT_SLOTS_5(F) OBJRT_SLOTS_4(F) F(5)
#define OBJRT_SLOTS_6(F) OBJRT_SLOTS_5(F) F(6)
#define OBJRT_SLOTS_7(F) OBJRT_SLOTS_6(F) F(7)
#define OBJRT_SLOTS_8(F) OBJRT_SLOTS_7(F) F(8)
#define OBJRT_SLOTS_9(F) OBJRT_SLOTS_8(F) F(9)
#define OBJRT_SLOTS_10(F) OBJRT_SLOTS_9(F) F(10)
#define OBJRT_SLOTS_11(F) OBJRT_SLOTS_10(F) F(11)
#define OBJRT_SLOTS_12(F) OBJRT_SLOTS_11(F) F(12)
#define OBJRT_SLOTS_13(F) OBJRT_SLOTS_12(F) F(13)
#define OBJRT_SLOTS_14(F) OBJRT_SLOTS_13(F) F(14)
#define OBJRT_SLOTS_15(F) OBJRT_SLOTS_14(F) F(15)
#define OBJRT_SLOTS_16(F) OBJRT_SLOTS_15(F) F(16)
#define OBJRT_SLOTS_17(F) OBJRT_SLOTS_16(F) F(17)
#define OBJRT_SLOTS_18(F) OBJRT_SLOTS_17(F) F(18)
#define OBJRT_SLOTS_19(F) OBJRT_SLOTS_18(F) F(19)
#define OBJRT_SLOTS_20(F) OBJRT_SLOTS_19(F) F(20)
#define OBJRT_SLOTS_21(F) OBJRT_SLOTS_20(F) F(21)
#define OBJRT_SLOTS_22(F) OBJRT_SLOTS_21(F) F(22)
#define OBJRT_SLOTS_23(F) OBJRT_SLOTS_22(F) F(23)
#define OBJRT_SLOTS_24(F) OBJRT_SLOTS_23(F) F(24)
#define OBJRT_SLOTS_25(F) OBJRT_SLOTS_24(F) F(25)
#define OBJRT_SLOTS_26(F) OBJRT_SLOTS_25(F) F(26)
#define OBJRT_SLOTS_27(F) OBJRT_SLOTS_26(F) F(27)
#define OBJRT_SLOTS_28(F) OBJRT_SLOTS_27(F) F(28)
#define OBJRT_SLOTS_29(F) OBJRT_SLOTS_28(F) F(29)
#define OBJRT_SLOTS_30(F) OBJRT_SLOTS_29(F) F(30)
#define OBJRT_SLOTS_31(F) OBJRT_SLOTS_30(F) F(31)
#define OBJRT_SLOTS_32(F) OBJRT_SLOTS_31(F) F(32)

#define OBJRT_SLOT too_many_structs_in_one_file
#pragma push_macro("OBJRT_SLOT")
#undef OBJRT_SLOT
#define OBJRT_SLOT 32
#pragma push_macro("OBJRT_SLOT")
#undef OBJRT_SLOT
#define OBJRT_SLOT 31
#pragma push_macro("OBJRT_SLOT")
#undef OBJRT_SLOT
#define OBJRT_SLOT 30
#pragma push_macro("OBJRT_SLOT")
#undef OBJRT_SLOT
#define OBJRT_SLOT 29
#pragma push_macro("OBJRT_SLOT")
#undef OBJRT_SLOT
#define OBJRT_SLOT 28
#pragma push_macro("OBJRT_SLOT")
#undef OBJRT_SLOT
#define OBJRT_SLOT 27
#pragma push_macro("OBJRT_SLOT")
#undef OBJRT_SLOT
#define OBJRT_SLOT 26
#pragma push_macro("OBJRT_SLOT")
#undef OBJRT_SLOT
#define OBJRT_SLOT 25
#pragma push_macro("OBJRT_SLOT")
#undef OBJRT_SLOT
#define OBJRT_SLOT 24
#pragma push_macro("OBJRT_SLOT")
#undef OBJRT_SLOT
#define OBJRT_SLOT 23
#pragma push_macro("OBJRT_SLOT")
#undef OBJRT_SLOT
#define OBJRT_SLOT 22
#pragma push_macro("OBJRT_SLOT")
#undef OBJRT_SLOT
#define OBJRT_SLOT 21
#pragma push_macro("OBJRT_SLOT")
#undef OBJRT_SLOT
#define OBJRT_SLOT 20
#pragma push_macro("OBJRT_SLOT")
#undef OBJRT_SLOT
#define OBJRT_SLOT 19
#pragma push_macro("OBJRT_SLOT")
#undef OBJRT_SLOT
#define OBJRT_SLOT 18
#pragma push_macro("OBJRT_SLOT")
#undef OBJRT_SLOT
#define OBJRT_SLOT 17
#pragma push_macro("OBJRT_SLOT")
#undef OBJRT_SLOT
#define OBJRT_SLOT 16
#pragma push_macro("OBJRT_SLOT")
#undef OBJRT_SLOT
#define OBJRT_SLOT 15
#pragma push_macro("OBJRT_SLOT")
#undef OBJRT_SLOT
#define OBJRT_SLOT 14
#pragma push_macro("OBJRT_SLOT")
#undef OBJRT_SLOT
#define OBJRT_SLOT 13
#pragma push_macro("OBJRT_SLOT")
#undef OBJRT_SLOT
#define OBJRT_SLOT 12
#pragma push_macro("OBJRT_SLOT")
#undef OBJRT_SLOT
#define OBJRT_SLOT 11
#pragma push_macro("OBJRT_SLOT")
#undef OBJRT_SLOT
#define OBJRT_SLOT 10
#pragma push_macro("OBJRT_SLOT")
#undef OBJRT_SLOT
#define OBJRT_SLOT 9
#pragma push_macro("OBJRT_SLOT")
#undef OBJRT_SLOT
#define OBJRT_SLOT 8
#pragma push_macro("OBJRT_SLOT")
#undef OBJRT_SLOT
#define OBJRT_SLOT 7
#pragma push_macro("OBJRT_SLOT")
#undef OBJRT_SLOT
#define OBJRT_SLOT 6
#pragma push_macro("OBJRT_SLOT")
#undef OBJRT_SLOT
#define OBJRT_SLOT 5
#pragma push_macro("OBJRT_SLOT")
#undef OBJRT_SLOT
#define OBJRT_SLOT 4
#pragma push_macro("OBJRT_SLOT")
#undef OBJRT_SLOT
#define OBJRT_SLOT 3
#pragma push_macro("OBJRT_SLOT")
#undef OBJRT_SLOT
#define OBJRT_SLOT 2
#pragma push_macro("OBJRT_SLOT")
#undef OBJRT_SLOT
#define OBJRT_SLOT 1
#pragma push_macro("OBJRT_SLOT")
#undef OBJRT_SLOT
#define OBJRT_SLOT 0

#endif
