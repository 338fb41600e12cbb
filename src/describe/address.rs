//! Names the method that holds an address.

use std::fmt::{self, Write};

use super::draft::Draft;
use super::escape::Escaped;
use crate::abi::Class;
use crate::exception::method_map::with_method_at;
use crate::selector::Selector;

/// Writes nothing for an address that is in no method.
pub fn write_address(draft: &mut Draft, address: usize) -> fmt::Result {
    with_method_at(address, |it| write_method(draft, Some(it.owner()), Some(it.selector())))
        .unwrap_or(Ok(()))
}

/// `-[Class selector]`, with `?` for what is not known.
pub fn write_method(out: &mut Draft, class: Option<Class>, name: Option<Selector>) -> fmt::Result {
    let sign = if class.is_some_and(Class::is_meta) { '+' } else { '-' };
    let [class, name] = [class.map(|class| class.visible().name), name.map(Selector::name)];
    let [class, name] =
        [&class, &name].map(|it| Escaped(it.as_ref().map_or(b"?", |it| it.bytes())));
    write!(out, "{sign}[{class} {name}]")
}
