//! Method and block encodings.

use crate::encoding::{Kind, parse_method, plain_method_types, split_method};

fn split(text: &str) -> Vec<&str> {
    split_method(text.as_bytes()).into_iter().map(|span| &text[span]).collect()
}

#[test]
fn parameters_keep_qualifiers_and_lose_offsets() {
    let rows: &[(&str, &[&str])] = &[
        ("jf16@0:8", &["jf", "@", ":"]),
        ("v20@0:8Ai16", &["v", "@", ":", "Ai"]),
        ("Vv40@0:8rn*16o^@24O@32", &["Vv", "@", ":", "rn*", "o^@", "O@"]),
        ("c40@0:8c16s20{E=}24D24", &["c", "@", ":", "c", "s", "{E=}", "D"]),
        ("i12@+8:+12i-4", &["i", "@", ":", "i"]),
        ("i20@?0i8@12", &["i", "@?", "i", "@"]),
        ("v28@0:8^16i24", &["v", "@", ":", "^", "i"]),
        ("v27@0:8 16B18c22Ac26", &["v", "@", ":", " ", "B", "c", "Ac"]),
        ("v@:{P=dd}", &["v", "@", ":", "{P=dd}"]),
    ];
    for &(text, expected) in rows {
        let types = parse_method(text.as_bytes()).unwrap();
        let parameters = [&types.result].into_iter().chain(&types.arguments);
        let texts: Vec<_> = parameters.map(|parameter| &text[parameter.span.clone()]).collect();
        assert_eq!(texts, expected);
        assert_eq!(split(text), expected);
        assert_eq!(types.result.oneway, text.starts_with('V'));
    }
}

#[test]
fn array_arguments_are_pointers() {
    let types = parse_method(b"v32@0:8[4i]16r[2{Pt}]24").unwrap();
    for argument in &types.arguments[2..] {
        assert_eq!((&argument.ty.kind, argument.ty.size), (&Kind::Pointer, 8));
    }
}

#[test]
fn what_cannot_be_called_is_refused() {
    let unpassable = [("", 0), ("v@:{Pt}", 3), ("A{Pt}@:", 0), ("v@:v", 3), ("[2i]@:", 0)];
    let lost_vectors = [("36@0:816i32", 0), ("v32@0:816", 7), ("v36@0:8i1620", 10), ("v24@?08", 6)];
    let wrong_sizes = [("v48@0:8{SV=i}16", 7), ("v25@0:8{PK=ci}16i21", 7), ("v32@0:8 16", 7)];
    for &(text, offset) in unpassable.iter().chain(&lost_vectors).chain(&wrong_sizes) {
        assert_eq!(parse_method(text.as_bytes()).expect_err(text).offset, offset, "{text}");
    }
}

#[test]
fn careless_offsets_are_ignored() {
    for text in ["v12@0:4i8", "v24@0:8{P=dd}16", "v32@0:8{S=c}16i24", "v0@0:0{P=dd}0", "v99@0:8i16"]
    {
        assert!(parse_method(text.as_bytes()).is_ok(), "{text}");
    }
}

#[test]
fn splitting_goes_as_far_as_it_can() {
    assert_eq!(split("v@:{Pt}i{a="), ["v", "@", ":", "{Pt}", "i"]);
    assert_eq!(split("16@0:8"), ["", "@", ":"]);
    assert!(split("").is_empty());
}

#[test]
fn extended_encodings_lose_their_annotations() {
    for (extended, stripped) in [
        (r#"@"R"32@0:8@"R"16@"<P>"24"#, "@32@0:8@16@24"),
        (r#"v24@0:8@?<i@?@"R"@?<v@?>d>16"#, "v24@0:8@?16"),
        (r#"v@:{P="a"@"b"@"R"}^@"R""#, r#"v@:{P="a"@"b"@}^@"#),
        (r#"@"R"@:@"open"#, r#"@@:@"open"#),
        ("i16@0:8", "i16@0:8"),
    ] {
        assert_eq!(plain_method_types(extended.as_bytes()), stripped.as_bytes());
    }
}
