# Writes a call of each function for null_arguments.c. Reads not_called.txt, then the prototypes.
BEGIN { FS = "\t" }
NR == FNR { sub(/:.*/, ""); is_excepted[$0] = 1; next }
NF > 1 && !($1 in is_excepted) {
    print "static void call_" $1 "(UNUSED unsigned nulls) {"
    arguments = ""
    for (i = 2; i <= NF; i++) {
        is_callback = match($i, /\(\*[A-Za-z0-9_]+/)
        if (!is_callback) match($i, /[ *][A-Za-z0-9_]+$/)
        name = substr($i, RSTART + 1 + (is_callback > 0), RLENGTH - 1 - (is_callback > 0))
        good = (is_callback ? "CALLBACK(" : "SAMPLE(") name ")"
        value = "nulls >> " (i - 2) " & 1 ? 0 : " good
        # A lone parameter is only ever NULL. An offset of zero would be that of the class pointer.
        print "    " $i " = " (NF == 2 ? "0" : $i ~ /^ptrdiff_t/ ? good : value) ";"
        arguments = arguments (i > 2 ? ", " : "") name
    }
    print "    " $1 "(" arguments ");\n}"
    table = table "    {\"" $1 "\", call_" $1 ", " (NF - 1) "},\n"
}
END { print "static const struct function functions[] = {\n" table "};" }
