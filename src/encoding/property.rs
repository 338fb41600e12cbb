//! A property's attribute string, such as `T@"Name",&,N,V_name`.
//!
//! Commas separate the attributes. Each is a name and then a value; a name of more than one
//! character is quoted. Every string can be parsed, so nothing here fails.

use std::iter;

use super::outline::type_length;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Attribute<'a> {
    pub name: &'a [u8],
    pub value: &'a [u8],
}

/// Splits an attribute string, skipping empty attributes. Commas inside the type, which C++
/// templates and GCC's vectors have, stay in its value.
pub fn parse(text: &[u8]) -> Vec<Attribute<'_>> {
    attributes(text).collect()
}

/// Like [`parse`], reading no further than it is asked to.
#[inline]
pub(crate) fn attributes(mut rest: &[u8]) -> impl Iterator<Item = Attribute<'_>> {
    let mut type_seen = false;
    let texts = iter::from_fn(move || {
        let mut length = 0;
        // A property has one type, so only the first is parsed. That keeps the time linear.
        if *rest.first()? == b'T' && !type_seen {
            type_seen = true;
            length = type_length(&rest[1..]).map_or(0, |length| 1 + length);
        }
        length += rest[length..].iter().take_while(|&&byte| byte != b',').count();
        let text = &rest[..length];
        rest = rest.get(length + 1..).unwrap_or_default();
        Some(text)
    });
    texts.filter_map(attribute)
}

#[inline]
fn attribute(text: &[u8]) -> Option<Attribute<'_>> {
    let (name, value) = match text.split_at_checked(1)? {
        (b"\"", quoted) => {
            let mut parts = quoted.splitn(2, |&byte| byte == b'"');
            (parts.next()?, parts.next().unwrap_or_default())
        }
        short => short,
    };
    Some(Attribute { name, value })
}

/// Joins attributes into an attribute string.
pub fn format(attributes: &[Attribute]) -> Vec<u8> {
    let texts = attributes.iter().map(|&Attribute { name, value }| {
        let quote: &[u8] = if name.len() > 1 { b"\"" } else { b"" };
        [quote, name, quote, value].concat()
    });
    texts.collect::<Vec<_>>().join(&b',')
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pairs(text: &str) -> Vec<(&str, &str)> {
        let string = |bytes| str::from_utf8(bytes).unwrap();
        parse(text.as_bytes()).iter().map(|pair| (string(pair.name), string(pair.value))).collect()
    }

    #[test]
    fn attributes_are_split_and_joined_again() {
        let text = r#"T@"R<P>",&,"long"value,V_r"#;
        assert_eq!(pairs(text), [("T", r#"@"R<P>""#), ("&", ""), ("long", "value"), ("V", "_r")]);
        assert_eq!(format(&parse(text.as_bytes())), text.as_bytes());
        assert_eq!(format(&[]), b"");
    }

    #[test]
    fn commas_inside_the_type_stay_in_its_value() {
        for ty in ["{pair<int, int>=ii}", "![16,16f]", r#"@"R<P,Q>""#] {
            assert_eq!(pairs(&format!("T{ty},N")), [("T", ty), ("N", "")]);
        }
    }

    #[test]
    fn malformed_strings_have_a_reading() {
        assert_eq!(pairs(",,"), []);
        assert_eq!(pairs("T{a,,N,"), [("T", "{a"), ("N", "")]);
        assert_eq!(pairs(r#"T,"open,R"#), [("T", ""), ("open", ""), ("R", "")]);
    }
}
