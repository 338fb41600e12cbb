# Reads the preprocessed headers, and prints a line for each function that they declare: its name,
# then the declaration of each parameter, parted by tabs.
/^# [0-9]+ "/ { is_ours = $3 ~ /include\/objc\// }
/^#/ || !is_ours { next }
{
    for (i = 1; i <= length($0); i++) read_character(substr($0, i, 1))
    read_character(" ")
}

function read_character(c) {
    braces += (c == "{") - (c == "}")
    if (braces == 0 && (c == ";" || (c == "}" && statement ~ /^static /))) {
        if (statement !~ /^(typedef|static) /) read_declaration(statement)
        statement = ""
    } else if (braces == 0 && (c != " " || statement ~ /[^ ]$/)) {
        statement = statement c
    }
}

function read_declaration(text,    line, depth, i, c) {
    gsub(/__attribute__ ?\(\([^()]*(\([^()]*\))?\)\)/, "", text)
    # A variable has no parenthesis, or a star after the first.
    if (text !~ /^[^(]*[A-Za-z0-9_]\([^*]/) return
    match(text, /[A-Za-z0-9_]+\(/)
    line = substr(text, RSTART, RLENGTH - 1) "\t"
    for (i = RSTART + RLENGTH; i <= length(text); i++) {
        c = substr(text, i, 1)
        depth += (c == "(") - (c == ")")
        if (depth < 0) break
        line = line (c == "," && depth == 0 ? "\t" : c)
    }
    gsub(/\t /, "\t", line)
    sub(/\t(void|\.\.\.)$/, "", line)
    print line
}
