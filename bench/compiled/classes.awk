# Writes `count` classes of 20 methods, in chains five deep. Half of each class's selectors are its
# own, and half are shared by all.
BEGIN {
    print "#import \"root.h\""
    for (c = 0; c < count; c++) {
        printf "@interface Class%d : %s { long count%d; id item%d; }\n@end\n",
            c, c % 5 ? "Class" (c - 1) : "Root", c, c
        printf "@implementation Class%d\n", c
        for (m = 0; m < 10; m++) {
            printf "- (long)shared%d { return count%d + %d; }\n", m, c, c + m
            printf "- (void)update%dOfClass%d:(long)count { count%d = count; }\n", m, c, c
        }
        print "@end"
    }
}
