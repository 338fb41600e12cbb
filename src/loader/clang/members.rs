//! Turns clang's lists into the model's members.

use std::ffi::CString;

use super::protocol;
use super::records::{FullClass, IvarList, MethodList, PropertyList, ProtocolList, SelectorUse};
use crate::abi::{Class, Text};
use crate::encoding::plain_method_types;
use crate::model::{Ivar, Locked, Members, MethodKind, MethodSpec, Ownership, Property};
use crate::sys::fatal;

/// The types with no class names or block signatures, which a typed selector has already.
pub fn basic_types(lock: &mut Locked, name: &SelectorUse, extended: Option<Text>) -> Text {
    name.types.unwrap_or_else(|| {
        let basic = plain_method_types(extended.as_ref().map_or(&[], Text::bytes));
        lock.intern(&CString::new(basic).unwrap_or_default())
    })
}

pub fn properties(list: Option<&PropertyList>) -> impl Iterator<Item = Property> {
    // SAFETY: the strings are in an image that is never unloaded.
    PropertyList::entries(list).map(|it| unsafe {
        Property::new(it.name.into_static().into(), it.attributes.into_static())
    })
}

pub fn members(
    lock: &mut Locked,
    methods: Option<&MethodList>,
    property_list: Option<&PropertyList>,
    protocols: Option<&ProtocolList>,
) -> Members {
    let methods = MethodList::entries(methods).map(|method| MethodSpec {
        selector: method.name.selector(),
        types: basic_types(lock, method.name, method.extended_types),
        imp: method.imp,
        kind: MethodKind::Ordinary,
    });
    Members {
        methods: methods.collect(),
        ivars: Vec::new(),
        properties: properties(property_list).collect(),
        protocols: protocol::unique_list(lock, protocols),
        layouts: None,
    }
}

fn ivars(list: Option<&IvarList>) -> impl Iterator<Item = Ivar> {
    use Ownership::*;
    IvarList::entries(list).map(|ivar| Ivar {
        // SAFETY: the name is in an image that is never unloaded.
        name: ivar.name.map_or(c"", |name| unsafe { name.into_static() }).into(),
        types: ivar.types.unwrap_or(Text::new(c"")),
        offset: ivar.offset.get() as usize,
        ownership: [Unknown, Strong, Weak, Unretained][ivar.flags as usize & 3],
    })
}

pub fn class_members(lock: &mut Locked, class: Class) -> Members {
    let (Some(side), Some(whole)) = (FullClass::of(class), FullClass::of(class.non_meta())) else {
        return Members::default();
    };
    if let Some(superclass) = whole.tail().awaited.get() {
        let superclass = superclass.name();
        fatal(format_args!("class {class} is used, but its superclass {superclass} is not loaded"));
    }
    // A metaclass conforms to the protocols of its `@interface`, which only the class lists.
    Members {
        ivars: ivars(side.ivars()).collect(),
        ..members(lock, side.methods(), side.tail().properties, whole.tail().protocols)
    }
}
