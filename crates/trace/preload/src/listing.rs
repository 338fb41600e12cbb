//! `--list`: the selected classes as `@interface` text. It sends no message and initializes no class.

use std::collections::BTreeSet;
use std::ffi::{CString, c_char};
use std::fmt::{self, Write};
use std::sync::atomic::Ordering::Relaxed;
use std::{iter, ptr, slice};

use objrt_trace_session::{Escaped, Filter, Kind};

use crate::events;
use crate::runtime::*;
use crate::startup::Tracer;

/// # Safety
/// Both must be null or C strings.
unsafe fn declare(encoding: *const c_char, name: *const c_char) -> String {
    // SAFETY: both are null or C strings, and `text_of` gives a buffer of that size.
    unsafe {
        match text_of(|buffer, size| objrt_describeType(encoding, name, buffer, size)) {
            unknown if unknown == "?" => format!("? {}", Escaped(bytes(name))).trim_end().into(),
            declaration => declaration,
        }
    }
}

/// # Safety
/// The encoding must be null, or a C string from `malloc`, which this frees.
unsafe fn cast(encoding: *mut c_char) -> String {
    // SAFETY: the encoding is ours to free.
    unsafe {
        let text = format!("({})", declare(encoding, ptr::null()));
        libc::free(encoding.cast());
        text
    }
}

/// Its name, and its line.
fn method_line(sign: char, method: Method) -> (&'static [u8], String) {
    // SAFETY: the method is the runtime's, whose copies are ours to free.
    unsafe {
        let name = method.selector().name().to_bytes();
        let mut line = format!("{sign} {}", cast(method_copyReturnType(Some(method))));
        for (index, part) in (1..).zip(name.split_inclusive(|&byte| byte == b':')) {
            line += &format!("{}{}", if index > 1 { " " } else { "" }, Escaped(part));
            if part.ends_with(b":") {
                line += &format!(
                    "{}arg{index}",
                    cast(method_copyArgumentType(Some(method), index + 1))
                );
            }
        }
        (name, line + ";")
    }
}

/// Its name, and its line.
fn property_line(property: Property, is_meta: bool) -> (Vec<u8>, String) {
    let (mut count, mut encoding) = (0, CString::default());
    let mut words = Vec::from_iter(is_meta.then(|| "class".to_owned()));
    // SAFETY: the property is the runtime's. The list has that many pairs of C strings, and is ours
    // to free.
    unsafe {
        let start = property_copyAttributeList(Some(property), &mut count);
        let attributes =
            if start.is_null() { &[] } else { slice::from_raw_parts(start, count as usize) };
        for (name, value) in attributes.iter().map(|it| (bytes(it.name), bytes(it.value))) {
            match name {
                b"T" => encoding = CString::new(value).unwrap_or_default(),
                b"R" => words.push("readonly".into()),
                b"C" => words.push("copy".into()),
                b"&" => words.push("strong".into()),
                b"W" => words.push("weak".into()),
                b"N" => words.push("nonatomic".into()),
                b"G" => words.push(format!("getter={}", Escaped(value))),
                b"S" => words.push(format!("setter={}", Escaped(value))),
                _ => {}
            }
        }
        libc::free(start.cast());
        let words =
            if words.is_empty() { String::new() } else { format!("({})", words.join(", ")) };
        let name = property_getName(Some(property));
        (bytes(name).into(), format!("@property{words} {};", declare(encoding.as_ptr(), name)))
    }
}

/// The class's own methods that the options select, but for those that a compiler makes.
fn method_lines(tracer: &Tracer, sign: char, side: Class) -> impl Iterator<Item = String> {
    let is_selected = |&method: &Method| {
        let (selection, selector) = (&tracer.selection, method.selector());
        selection.has_selector(selector) & selection.has_method(side, selector)
            && !selector.name().to_bytes().starts_with(b".")
    };
    let mut own = Vec::from_iter(
        side.own_methods().into_iter().filter(is_selected).map(|it| method_line(sign, it)),
    );
    own.sort_by_key(|&(name, _)| name);
    own.dedup_by_key(|&mut (name, _)| name);
    own.into_iter().map(|(_, line)| line)
}

/// Writes nothing if the options name methods, and the class has none of them.
fn write_class(out: &mut String, tracer: &Tracer, class: Class) -> fmt::Result {
    // SAFETY: the class is the runtime's, and so is all that it gives.
    unsafe {
        let metaclass = class.metaclass();
        let methods = Vec::from_iter(
            method_lines(tracer, '+', metaclass).chain(method_lines(tracer, '-', class)),
        );
        let names_methods =
            tracer.settings.has(Filter::Selector) || tracer.settings.has(Filter::Method);
        if !tracer.selection.has_class(class) || names_methods && methods.is_empty() {
            return Ok(());
        }

        if let image @ [_, ..] = bytes(class_getImageName(Some(class))) {
            writeln!(out, "// {}", Escaped(image))?;
        }
        write!(out, "@interface {}", Escaped(class.name().to_bytes()))?;
        if let Some(superclass) = class.superclass() {
            write!(out, " : {}", Escaped(superclass.name().to_bytes()))?;
        }
        let protocols = class.own_protocols().into_iter();
        let protocols =
            BTreeSet::from_iter(protocols.map(|it| Escaped(it.name().to_bytes()).to_string()));
        if !protocols.is_empty() {
            write!(out, " <{}>", Vec::from_iter(protocols).join(", "))?;
        }
        let ivars = list(|count| class_copyIvarList(Some(class), count));
        if !ivars.is_empty() {
            out.push_str(" {\n");
            for ivar in ivars {
                writeln!(out, "    {};", declare(ivar_getTypeEncoding(ivar), ivar_getName(ivar)))?;
            }
            out.push('}');
        }
        let properties =
            [(metaclass, true), (class, false)].into_iter().flat_map(|(side, is_meta)| {
                handle_list(|count| class_copyPropertyList(Some(side), count))
                    .into_iter()
                    .map(move |it| property_line(it, is_meta))
            });
        let properties = BTreeSet::from_iter(properties).into_iter().map(|(_, line)| line);
        properties
            .chain(methods)
            .chain(iter::once("@end\n\n".into()))
            .try_for_each(|line| write!(out, "\n{line}"))
    }
}

pub fn write_all(tracer: &Tracer) {
    let mut text = String::new();
    Class::with_all(|all| {
        let mut classes = all.to_vec();
        classes.sort_by(|a, b| a.name().cmp(b.name()));
        classes.into_iter().for_each(|class| _ = write_class(&mut text, tracer, class));
    });
    tracer.session.seen.selected_method.store(!text.is_empty(), Relaxed);
    events::report(tracer, Kind::Listing, b"", &text);
}
