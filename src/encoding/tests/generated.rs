//! Properties that hold for every encoding, tried on seeded random ones.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::encoding::{
    Kind, Outline, Type, parse_method, parse_type, plain_method_types, property, split_method,
};

fn well_formed() -> impl Strategy<Value = String> {
    let leaf = r#"[cCsSiIqQtTBfdD#:*@]|j[fdD]|@"R"|@\?<v@\?>|!\[16,16f\]|\{F=b3b30\}|Ai"#;
    leaf.prop_recursive(4, 32, 5, |inner| {
        let fields = prop::collection::vec(inner.clone(), 0..5).prop_map(|all| all.concat());
        prop_oneof![
            fields.clone().prop_map(|fields| format!("{{S={fields}}}")),
            fields.prop_map(|fields| format!("(U={fields})")),
            (0..4, inner.clone()).prop_map(|(count, element)| format!("[{count}{element}]")),
            inner.prop_map(|target| format!("r^{target}")),
        ]
    })
}

fn damaged() -> impl Strategy<Value = Vec<u8>> {
    let noise = r#"[\[\]{}()<>"=,^@?!Abjvi0-9+-]{0,3}|[0-9]{18,20}|."#;
    (well_formed(), any::<prop::sample::Index>(), 0..3usize, noise).prop_map(
        |(text, place, removed, noise)| {
            let mut text = text.into_bytes();
            let start = place.index(text.len());
            text.splice(start..text.len().min(start + removed), noise.bytes());
            text
        },
    )
}

/// Near misses of what an outline reads.
fn everyday() -> impl Strategy<Value = String> {
    r#"(r?\^?\{[A(]?=?|[clqDv?r@^]|@\?<?|@"R?"?|\}|\}|[0-9>"]){1,12}"#
}

fn agrees_with_parser(text: &[u8]) -> bool {
    Outline::of(text, 4).is_none_or(|outline| {
        parse_type(text).is_ok_and(|(ty, length)| {
            let has_layout = !matches!(ty.kind, Kind::Void | Kind::Unknown);
            outline.length() == length
                && outline.size_and_align() == has_layout.then_some((ty.size, ty.align))
        })
    })
}

#[test]
fn everyday_types_have_an_outline() {
    for text in ["v", "q24", "^v", "r*", "@?", "@\"R\"", "^{S}", "{R={P=cd}^^i@c}", "{S={T}i}"] {
        assert!(Outline::of(text.as_bytes(), 4).is_some(), "{text}");
        assert!(agrees_with_parser(text.as_bytes()), "{text}");
    }
}

#[test]
fn an_outline_is_not_cut_short_by_its_limit() {
    for length in 1000..1030 {
        assert!(agrees_with_parser(format!("{{{}=i}}", "S".repeat(length)).as_bytes()));
    }
}

fn breaks_layout_rules(ty: &Type) -> bool {
    !ty.size.is_multiple_of(ty.align)
        || ty.members().any(|(offset, member)| {
            !offset.is_multiple_of(member.align) || offset + member.size > ty.size
        })
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::with_cases(1000)
    })]

    #[test]
    fn members_are_aligned_and_inside_their_type(text in well_formed()) {
        let (ty, length) = parse_type(text.as_bytes()).unwrap();
        prop_assert_eq!(length, text.len());
        prop_assert_ne!(&ty.kind, &Kind::Unknown);
        prop_assert!(!ty.contains(&breaks_layout_rules));
    }

    #[test]
    fn an_outline_agrees_with_the_parser(a in well_formed(), b in damaged(), c in everyday()) {
        for text in [a.as_bytes(), &b, c.as_bytes(), format!("{{S={c}}}").as_bytes()] {
            prop_assert!(agrees_with_parser(text), "{}", text.escape_ascii());
        }
    }

    #[test]
    fn wrapping_keeps_the_layout(text in well_formed()) {
        let parse = |text: String| parse_type(text.as_bytes()).unwrap().0;
        let pair = parse(format!("{{A={text}{text}}}"));
        let array = parse(format!("(B=[2{text}])"));
        prop_assert!(pair.same_layout(&array));
    }

    #[test]
    fn a_cut_struct_is_refused(text in well_formed(), cut in any::<prop::sample::Index>()) {
        let text = format!("{{S={text}}}");
        prop_assert!(parse_type(&text.as_bytes()[..cut.index(text.len())]).is_err());
    }

    #[test]
    fn the_stripped_form_has_the_same_types(texts in prop::collection::vec(well_formed(), 0..6)) {
        let text = format!("v{}", texts.concat()).into_bytes();
        let types = |text: &[u8]| -> Vec<Type> {
            parse_method(text).unwrap().arguments.into_iter().map(|argument| argument.ty).collect()
        };
        let stripped = plain_method_types(&text);
        prop_assert!(!stripped.contains(&b'"') && !stripped.contains(&b'<'));
        prop_assert_eq!(types(&text).len(), texts.len());
        prop_assert_eq!(types(&stripped), types(&text));
    }

    #[test]
    fn damage_never_leads_outside_the_text(text in damaged()) {
        let end = parse_type(&text).map_or_else(|error| error.offset, |(_, length)| length);
        prop_assert!(end <= text.len());
        let spans = split_method(&text);
        prop_assert!(spans.iter().all(|span| span.end <= text.len()));
        match parse_method(&text) {
            Ok(types) => prop_assert_eq!(spans.len(), 1 + types.arguments.len()),
            Err(error) => prop_assert!(error.offset <= text.len()),
        }
        prop_assert!(plain_method_types(&text).len() <= text.len());
        let attributes = [b"T", &text[..]].concat();
        prop_assert_eq!(property::parse(&attributes)[0].name, b"T");
    }
}
