//! Single types: layouts, refusals, limits and comparison.

use crate::abi::UNNAMED_BIT_FIELDS_ALIGN;
use crate::encoding::{Kind, MAX_DEPTH, MAX_LENGTH, Type, parse_type};

fn whole(text: &str) -> Type {
    let (ty, length) =
        parse_type(text.as_bytes()).unwrap_or_else(|error| panic!("{text}: {error}"));
    assert_eq!(length, text.len(), "{text}");
    ty
}

fn assert_layouts(rows: &[(&str, usize, usize)]) {
    for &(text, size, align) in rows {
        let ty = whole(text);
        assert_eq!((ty.size, ty.align), (size, align), "{text}");
    }
}

#[test]
fn scalars() {
    assert_layouts(&[("v", 0, 1), ("B", 1, 1), ("l", 4, 4), ("Q", 8, 8), ("T", 16, 16)]);
    assert_layouts(&[(" ", 2, 2), ("D", 16, 16), ("jf", 8, 4), ("jD", 32, 16), ("ji", 8, 4)]);
    assert_layouts(&[("![16,16f]", 16, 16), ("Ai", 4, 4), ("Ajf", 8, 8), ("A{S=ccc}", 4, 4)]);
    assert_eq!(whole("rAi").kind, Kind::Integer { signed: true });
    assert_eq!(whole("S").kind, Kind::Integer { signed: false });
}

#[test]
fn pointers() {
    for text in ["r^i", "^ri", "^?", "^{O=}", "^r{Pt}", "^^{N=^{N}i}", "^A{Pt}", "^[2]"] {
        assert_eq!(whole(text), Type::pointer(Kind::Pointer), "{text}");
    }
    assert_eq!(whole(r#"@"R<P>""#).kind, Kind::Object);
    assert_eq!(whole(r#"@?<i@?@"<P>"@?<v@?>d>"#).kind, Kind::Block);
    assert_eq!(whole("nr*").kind, Kind::CString);
}

#[test]
fn aggregates() {
    assert_layouts(&[
        ("{s=[5i]}", 20, 4),
        ("{E=}", 0, 1),
        ("{FA=c[0i]}", 4, 4),
        ("(U=[5c]i)", 8, 4),
    ]);
    assert_layouts(&[("{?=c{?=cD}c}", 64, 16), ("(Box<void (int)>=id)", 8, 8)]);
    assert_layouts(&[("[4611686018427387904{E=}]", 0, 1)]);
}

#[test]
fn bit_fields() {
    assert_layouts(&[("{F=b0I3b3I5b8I7}", 4, 4), ("{F=b3b5b7}", 4, 4), ("{F=b30b3}", 8, 4)]);
    assert_layouts(&[("{BF=b0i3b3I5cb16q40b64i0}", 8, 8), ("{F=b3i}", 8, 4), ("{F=b3c}", 4, 4)]);
    assert_layouts(&[("{F=b40}", 8, 8), ("{F=b1b0b1}", 8, 4), ("(U=b0i3c)", 4, 4)]);
    assert_layouts(&[("{D=b0B1b1c2b3t70}", 16, 16), ("b384i3", 4, 4), ("{F=b0ri3}", 4, 4)]);
}

#[test]
fn unnamed_bit_fields_follow_the_cpu() {
    let (zero_width, unnamed) = ("{B=cb32i0c}", r#"{A="c"c""b8i3"d"c}"#);
    if UNNAMED_BIT_FIELDS_ALIGN {
        assert_layouts(&[(zero_width, 8, 4), (unnamed, 4, 4)]);
    } else {
        assert_layouts(&[(zero_width, 5, 1), (unnamed, 3, 1)]);
    }
}

#[test]
fn a_quoted_word_is_a_class_or_the_next_field() {
    for text in [
        r#"{P="a"@"b"d}"#,
        r#"{P="a"@"R""b"d}"#,
        r#"{P="b"d"a"@"R"}"#,
        r#"{P="a"^@"b"d}"#,
        r#"{P="a"[1@"R"]""d}"#,
        r#"{P=@"R"d}"#,
    ] {
        assert_eq!(whole(text).members().count(), 2, "{text}");
        assert_eq!(whole(text).size, 16, "{text}");
    }
}

#[test]
fn unknown_layouts_spread_outwards() {
    for text in ["?", "{Pt}", "A{Pt}", "{S=i{Pt}}", "[3(U)]", "{S=[2]i}", "{K=cb8i30}", "{S=v}"] {
        assert_eq!(whole(text), Type::UNKNOWN, "{text}");
    }
}

#[test]
fn refusals_name_the_offset() {
    let unfinished = ["", "{", "[9", "^", "{a=\"x", "(u=", "b", "@\"", "@?<v", "r", "j", "![16,"];
    let unfinished = unfinished.map(|text| (text, text.len()));
    let wrong = [("{a=iZ}", 4), ("[i]", 1), ("{a=i)", 4), ("j@", 1), ("b0c9", 0), ("![12,4f]", 0)];
    let too_large = [
        ("[4611686018427387904q]", 0),
        ("[99999999999999999999c]", 1),
        ("^{a=[9223372036854775807c]i}", 1),
    ];
    for &(text, offset) in unfinished.iter().chain(&wrong).chain(&too_large) {
        let error = parse_type(text.as_bytes()).expect_err(text);
        assert_eq!(error.offset, offset, "{text}");
    }
    let message = parse_type(b"{a=\n}").unwrap_err().to_string();
    assert_eq!(message, r"bad type encoding at offset 3: '\n' is not a type");
}

#[test]
fn limits_are_exact() {
    for (open, close) in [("^", ""), ("A", ""), ("{a=", "}"), ("[1", "]"), ("@?<", ">")] {
        let nested = |depth| format!("{}i{}", open.repeat(depth), close.repeat(depth));
        whole(&nested(MAX_DEPTH));
        assert!(parse_type(nested(MAX_DEPTH + 1).as_bytes()).is_err(), "{open}");
    }
    let of_length = |length| format!("{{a={}}}", "c".repeat(length - 4));
    assert_eq!(whole(&of_length(MAX_LENGTH)).size, MAX_LENGTH - 4);
    assert!(parse_type(of_length(MAX_LENGTH + 1).as_bytes()).is_err());
}

#[test]
fn layouts_are_compared_by_their_leaves() {
    let same = [
        ("i", "rI"),
        ("B", "c"),
        ("@", "@?"),
        ("#", r#"@"R""#),
        ("*", "^{O}"),
        ("{A=dd}", r#"{B="p"[2d]}"#),
        ("{A={B=if}q}", "{C=ifQ}"),
        ("(U=if)", "(V=fi)"),
        ("{F=b3b5}", "{G=b0I3b3I5}"),
        ("{A=[99999999999{P=if}]}", "{B=[99999999999{Q=If}]}"),
    ];
    let different = [
        ("@", "q"),
        ("@", "^v"),
        ("^v", "q"),
        ("i", "f"),
        ("i", "q"),
        ("{A=if}", "{A=fi}"),
        ("{A=ii}", "q"),
        ("{A=cci}", "{A=si}"),
        ("{F=b3b5}", "{F=b5b3}"),
        ("{Pt}", "{Pt}"),
        ("[99999999999{P=if}]", "[99999999999{P=fi}]"),
    ];
    for (rows, expected) in [(&same[..], true), (&different[..], false)] {
        for (a, b) in rows {
            assert_eq!(whole(a).same_layout(&whole(b)), expected, "{a} {b}");
            assert_eq!(whole(b).same_layout(&whole(a)), expected, "{b} {a}");
        }
    }
}
