# Turns each @interface and @protocol of a header into a protocol named Declared_Name_N, so that the
# compiler records the encodings of all that it declares.
/^@(interface|protocol) / {
    name = "Declared_" $2 "_" ++count
    names = names "@protocol(" name "), "
    print "@protocol " name
    is_inside = 1
    next
}
is_inside && /^([-+]|@property|@optional|@end| +[A-Za-z]+:)/
/^@end/ { is_inside = 0 }
END { print "#define DECLARED " names }
