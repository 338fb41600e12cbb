//! Turns the lists of a class or a category into the model's members.

use std::sync::atomic::Ordering::Relaxed;

use super::records::{Category, ContentFlags, IvarList, MethodList, PropertyList, ProtocolList};
use super::{class, layout, protocol};
use crate::abi::{Class, ClassFlags, Text};
use crate::change::attach_category;
use crate::model::{Ivar, Locked, Members, MethodKind, MethodSpec, Ownership};
use crate::selector::Selector;
use crate::sys::fatal;

fn members(
    lock: &mut Locked,
    methods: Option<&MethodList>,
    property_list: Option<&PropertyList>,
    protocols: Option<&ProtocolList>,
) -> Members {
    let methods = MethodList::entries(methods).filter_map(|method| {
        // SAFETY: the name is in an image that is never unloaded.
        let selector = unsafe { Selector::intern_static(method.name) };
        Some(MethodSpec {
            selector,
            types: method.types,
            imp: method.imp?,
            kind: MethodKind::CanonicalName,
        })
    });
    Members {
        methods: methods.collect(),
        properties: PropertyList::entries(property_list).map(Into::into).collect(),
        protocols: protocol::unique_list(lock, protocols),
        ..Members::default()
    }
}

pub fn uses_arc(class: Class) -> bool {
    class::contents(class.non_meta()).is_some_and(|it| it.flags.contains(ContentFlags::ARC))
}

/// Whether the class was compiled with an instance method of this name. It reads none into the model.
pub fn defines(class: Class, name: Text) -> bool {
    let methods = class::contents(class.non_meta()).and_then(|it| it.methods);
    MethodList::entries(methods).any(|method| method.name == name)
}

pub fn class_members(lock: &mut Locked, class: Class) -> Members {
    let Some(it) = class::contents(class).filter(|_| class.non_meta().is_listed.load(Relaxed))
    else {
        fatal(format_args!("class {class} is used, but is not loaded"));
    };
    if !class.is(ClassFlags::REGISTERED)
        && let Some(superclass) = class::superclass_symbol(class.non_meta())
    {
        let (superclass, _) = class::name_of(superclass);
        fatal(format_args!("class {class} is used, but its superclass {superclass} is not loaded"));
    }
    let layouts = layout::layouts(class, it);
    let unlisted = if it.flags.contains(ContentFlags::ARC) {
        Ownership::Unretained
    } else {
        Ownership::Unknown
    };
    let ivars = IvarList::entries(it.ivars).filter_map(|ivar| {
        let offset = ivar.offset?.get() as usize;
        // SAFETY: the name is in an image that is never unloaded.
        let name = unsafe { ivar.name.into_static() }.into();
        let ownership = layouts.ownership_at(class, offset).unwrap_or(unlisted);
        Some(Ivar { name, types: ivar.types, offset, ownership })
    });
    Members {
        ivars: ivars.collect(),
        layouts: Some(layouts),
        ..members(lock, it.methods, it.properties, it.protocols)
    }
}

pub fn attach(class: Class, it: &Category) {
    let sides = [
        (class, it.instance_methods, it.instance_properties, it.protocols),
        (class.metaclass(), it.class_methods, it.class_properties, None),
    ];
    for (side, methods, properties, protocols) in sides {
        if methods.is_some() || properties.is_some() || protocols.is_some() {
            attach_category(side, |lock| members(lock, methods, properties, protocols));
        }
    }
}
