//! Writes a type as C would declare it.

use super::parser::{Context, Parser};
use super::{Error, parse_type};

/// Declares `name` with the type that `text` starts with. An empty name gives the type as in a cast.
pub fn declare(text: &[u8], name: &[u8]) -> Result<Vec<u8>, Error> {
    // What has been parsed is well formed, and not too deep.
    let (_, length) = parse_type(text)?;
    Parser::new(text)?.declaration(length, name.to_vec(), Context::default())
}

fn join(specifier: &[u8], declarator: &[u8]) -> Vec<u8> {
    [specifier, if declarator.is_empty() { b"" } else { b" " }, declarator].concat()
}

fn simple_name(code: u8) -> &'static str {
    match code {
        b'c' => "char",
        b'C' => "unsigned char",
        b's' => "short",
        b'S' => "unsigned short",
        b'i' | b'l' => "int",
        b'I' | b'L' => "unsigned int",
        b'q' => "long",
        b'Q' => "unsigned long",
        b't' => "__int128",
        b'T' => "unsigned __int128",
        b'B' => "bool",
        b' ' => "_Float16",
        b'f' => "float",
        b'd' => "double",
        b'D' => "long double",
        b'v' => "void",
        b'#' => "Class",
        b':' => "SEL",
        _ => "void /* unknown */",
    }
}

impl Parser<'_> {
    /// Reads one type, which ends by the offset `end`.
    fn declaration(
        &mut self,
        end: usize,
        declarator: Vec<u8>,
        context: Context,
    ) -> Result<Vec<u8>, Error> {
        let prefix: &[u8] = if self.qualifiers().contains(&b'r') { b"const " } else { b"" };
        let start = self.offset;
        let code = self.peek().filter(|it| start < end && !b"]})\"0123456789".contains(it));
        self.offset += usize::from(code.is_some());
        let pointer = || [b"*", &declarator[..]].concat();
        let rest = match code.unwrap_or(b'?') {
            b'*' | b'%' => join(b"char", &pointer()),
            b'^' if self.accept(b'?') => [b"void (", &pointer()[..], b")()"].concat(),
            b'^' if self.peek() == Some(b'[') => {
                self.declaration(end, [b"(", &pointer()[..], b")"].concat(), context)?
            }
            b'^' => self.declaration(end, pointer(), context)?,
            b'A' => join(b"_Atomic", &self.declaration(end, declarator, context)?),
            b'j' => join(b"_Complex", &self.declaration(end, declarator, context)?),
            b'[' => {
                let array =
                    [&declarator[..], b"[", self.take_while(u8::is_ascii_digit), b"]"].concat();
                let element = self.declaration(end, array, Context::default())?;
                self.accept(b']');
                element
            }
            b'{' => self.record_declaration(b"struct", b'}', end, &declarator)?,
            b'(' => self.record_declaration(b"union", b')', end, &declarator)?,
            b'b' => {
                let width = format!(" : {}", self.bit_field()?.width);
                [&join(b"unsigned int", &declarator), width.as_bytes()].concat()
            }
            b'!' => join(
                format!("char __attribute__((vector_size({})))", self.vector()?.size).as_bytes(),
                &declarator,
            ),
            b'@' => {
                self.object(context)?;
                match self.since(start + 1) {
                    [b'?', ..] => join(b"id /* block */", &declarator),
                    [b'"', protocols @ .., b'"'] if protocols.starts_with(b"<") => {
                        join(&[b"id", protocols].concat(), &declarator)
                    }
                    [b'"', class @ .., b'"'] if !class.is_empty() => join(class, &pointer()),
                    _ => join(b"id", &declarator),
                }
            }
            code => join(simple_name(code).as_bytes(), &declarator),
        };
        Ok([prefix, &rest].concat())
    }

    /// A record with a name is known by that alone.
    fn record_declaration(
        &mut self,
        keyword: &[u8],
        closer: u8,
        end: usize,
        declarator: &[u8],
    ) -> Result<Vec<u8>, Error> {
        let start = self.offset;
        self.tag(closer);
        let (tag, mut body) = (self.since(start), b"{ ".to_vec());
        self.accept(b'=');
        while self.offset < end && !self.accept(closer) {
            let before = self.offset;
            let name = self.quoted()?;
            let context = Context::default().inner(name.is_some());
            body.extend(self.declaration(end, name.unwrap_or_default().to_vec(), context)?);
            body.extend(b"; ");
            self.offset = self.offset.max(before + 1);
        }
        body.push(b'}');
        Ok(join(&join(keyword, if matches!(tag, b"" | b"?") { &body } else { tag }), declarator))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::declare;

    #[test]
    fn declares_as_c_does() {
        for (encoding, declaration) in [
            ("Q16@0:8", "unsigned long x"),
            ("r*", "const char *x"),
            ("^^v", "void **x"),
            ("[2[3^i]]", "int *x[2][3]"),
            ("^[4f]", "float (*x)[4]"),
            ("^?", "void (*x)()"),
            ("@\"NSString\"", "NSString *x"),
            ("@\"<NSCopying>\"", "id<NSCopying> x"),
            ("@?<v@?i>", "id /* block */ x"),
            ("^{_NSRange=QQ}", "struct _NSRange *x"),
            (
                "{?=\"a\"@\"b\"b3\"c\"(?=\"d\"jd)}",
                "struct { id a; unsigned int b : 3; union { _Complex double d; } c; } x",
            ),
            ("b0I1", "unsigned int x : 1"),
        ] {
            assert_eq!(
                String::from_utf8(declare(encoding.as_bytes(), b"x").unwrap()).unwrap(),
                declaration
            );
        }
        assert_eq!(declare(b"^@", b"").unwrap(), b"id *");
        assert!(declare(b"{Open=", b"").is_err());
    }

    proptest! {
        #![proptest_config(Config { cases: 4_000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn declares_whatever_parses(text in r#"([\^rA]|\[2|\{\?=|\(U=){0,4}([icq@?*\]})!]|b3|jf|"n"|@"C"|@\?<v>){1,6}"#) {
            prop_assert_eq!(declare(text.as_bytes(), b"x").is_ok(), super::parse_type(text.as_bytes()).is_ok());
        }
    }
}
