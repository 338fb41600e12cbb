//! Which methods a hook covers, among the classes that there are now.

use std::collections::BTreeSet;

use crate::runtime::*;

fn name_of(class: Class, selector: Sel) -> String {
    let sign = if class.is_metaclass() { '+' } else { '-' };
    format!("{sign}[{} {}]", class.name().to_string_lossy(), selector.name().to_string_lossy())
}

/// An inherited method is named once, for the selected class that is nearest to the one that has it.
pub fn methods(
    has_class: impl Fn(Class) -> bool,
    has_selector: impl Fn(Sel) -> bool,
    with_overrides: bool,
) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    let mut cover = |class: Class| {
        let selected = |owner: Class| {
            owner.own_methods().into_iter().map(Method::selector).filter(|&it| has_selector(it))
        };
        let mut ancestors = class.ancestry().skip(1);
        if has_class(class) {
            let owners = [class].into_iter().chain(ancestors.take_while(|&it| !has_class(it)));
            let above = class.ancestry().skip(1).find(|&it| has_class(it));
            for owner in owners {
                let is_new = |&it: &Sel| {
                    owner == class || above.is_none_or(|above| above.listed_method(it).is_none())
                };
                names.extend(selected(owner).filter(is_new).map(|it| name_of(class, it)));
            }
        } else if with_overrides && let Some(above) = ancestors.find(|&it| has_class(it)) {
            let overrides = selected(class).filter(|&it| above.listed_method(it).is_some());
            names.extend(overrides.map(|it| name_of(class, it)));
        }
    };
    Class::with_all(|all| all.iter().flat_map(|&it| [it, it.metaclass()]).for_each(&mut cover));
    names
}

/// For a hook on one class or object, which may answer with no method, as by forwarding.
pub fn of_class(class: Class, selector: Sel, with_overrides: bool) -> BTreeSet<String> {
    let mut names = methods(|it| it == class, |it| it.name() == selector.name(), with_overrides);
    names.insert(name_of(class, selector));
    names
}
