//! Adds methods to a class, one at a time or as a category, and removes them.

use crate::abi::{Class, Imp, Text};
use crate::dispatch::wrapper;
use crate::model::{self, Locked, Members, Method, MethodMark, observer};
use crate::selector::Selector;
use crate::sys::{Result, refusal, refuse};
use crate::{dispatch, hook};

fn method_changed(lock: &mut Locked, method: Method) {
    hook::rebind_sites(lock, method.owner(), Some(method.selector()));
    dispatch::invalidate(lock, method.owner(), method.selector());
}

/// Gives the class's own method if it has one already.
fn add_unless_present(
    class: Class,
    selector: Selector,
    imp: Imp,
    types: Option<Text>,
) -> Option<Method> {
    let mut lock = model::lock();
    let wrapper = wrapper::wrapper_that_calls(&mut lock, class, imp);
    if let Some(wrapper) = wrapper.filter(|it| !it.has_mark(MethodMark::Wrapper)) {
        wrapper.mark(MethodMark::Wrapper);
        method_changed(&mut lock, wrapper);
    }
    if let Some(present) = class.data(&mut lock).methods.find(selector) {
        return Some(present);
    }
    let added = class.store_method(&mut lock, selector, imp, types);
    if wrapper::is_wrapper(&mut lock, added) {
        added.mark(MethodMark::Wrapper);
    }
    dispatch::forget_look_up();
    dispatch::follow_imp(&mut lock, added);
    method_changed(&mut lock, added);
    drop(lock);
    observer::method_added(added);
    None
}

/// Gives false, and records the reason, if the class has the method.
pub fn add_method(class: Class, selector: Selector, imp: Imp, types: Option<Text>) -> bool {
    let is_present = add_unless_present(class, selector, imp, types).is_some();
    if is_present {
        refusal!("{} is already implemented", class.describe(selector)).record();
    }
    !is_present
}

/// Gives the old IMP back if the class itself had the method.
pub fn replace_method(
    class: Class,
    selector: Selector,
    imp: Imp,
    types: Option<Text>,
) -> Option<Imp> {
    add_unless_present(class, selector, imp, types).map(|method| dispatch::set_imp(method, imp))
}

/// The class then inherits the method, or lacks it.
pub fn remove_method(class: Class, selector: Selector) -> Result<()> {
    let lock = &mut model::lock();
    let Some(method) = class.data(lock).methods.find(selector) else {
        refuse!("{} is not a method of that class itself", class.describe(selector));
    };
    class.data(lock).methods.remove(selector);
    dispatch::forget_look_up();
    method_changed(lock, method);
    Ok(())
}

/// Adds one side of a category. Its methods take the place of the class's own.
pub fn attach_category(class: Class, members: impl FnOnce(&mut Locked) -> Members) {
    let mut lock = model::lock();
    let members = members(&mut lock);
    let count = members.methods.len();
    class.add_members(&mut lock, members);
    let added: Vec<_> = class.data(&mut lock).methods.newest_first().take(count).collect();
    added.iter().for_each(|&method| method_changed(&mut lock, method));
    drop(lock);
    added.into_iter().for_each(observer::method_added);
}
