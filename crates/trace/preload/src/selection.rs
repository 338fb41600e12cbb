//! Which classes and selectors the user's patterns select.

use std::ffi::CString;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use foldhash::HashSet;
use objrt_trace_session::{Filter, Seen, Settings};

use crate::runtime::*;

pub struct Rule {
    filter: Filter,
    pub text: CString,
    pub pattern: Pattern,
    pub has_matched: &'static AtomicBool,
}

impl Rule {
    /// The methods that the class has or inherits and that match, each with the class that defines it.
    pub fn methods_of(&self, class: Class) -> Vec<(Class, Method)> {
        let (mut found, mut names) = (Vec::new(), HashSet::default());
        for owner in ancestry(class).take_while(|_| self.pattern.matches(class, 0)) {
            for method in own_methods(owner) {
                // SAFETY: the method is the runtime's.
                let selector = unsafe { method_getName(method) };
                if self.pattern.matches(0, selector) && names.insert(selector_name(selector)) {
                    found.push((owner, method));
                }
            }
        }
        self.has_matched.fetch_or(!found.is_empty(), Relaxed);
        found
    }
}

pub struct Selection(Vec<Rule>);

impl Selection {
    pub fn new(settings: &Settings, seen: &'static Seen) -> Selection {
        let rules = settings.patterns.iter().zip(&seen.patterns);
        let rules = rules.filter_map(|(&(filter, ref argument), has_matched)| {
            let text = CString::new(filter.pattern(argument)).ok()?;
            Some(Rule { filter, pattern: Pattern::new(&text)?, text, has_matched })
        });
        Selection(rules.collect())
    }

    pub fn rules(&self, filter: Filter) -> impl Iterator<Item = &Rule> {
        self.0.iter().filter(move |rule| rule.filter == filter)
    }

    pub fn has_class(&self, class: Class) -> bool {
        self.admits((class, 0), Filter::Class, Filter::ExcludeClass)
    }

    pub fn has_selector(&self, selector: Selector) -> bool {
        self.admits((0, selector), Filter::Selector, Filter::ExcludeSelector)
    }

    /// Whether `--method` admits a class's own method.
    pub fn has_method(&self, class: Class, selector: Selector) -> bool {
        self.matches(Filter::Method, (class, selector)).unwrap_or(true)
    }

    fn admits(&self, name: (Class, Selector), include: Filter, exclude: Filter) -> bool {
        let (included, excluded) = (self.matches(include, name), self.matches(exclude, name));
        included.unwrap_or(true) && !excluded.unwrap_or(false)
    }

    /// Gives nothing if there is no such pattern. Tries all, to learn which of them match.
    fn matches(&self, filter: Filter, (class, selector): (Class, Selector)) -> Option<bool> {
        let outcomes = self.rules(filter).map(|rule| {
            let matches = rule.pattern.matches(class, selector);
            rule.has_matched.fetch_or(matches, Relaxed);
            matches
        });
        outcomes.reduce(|a, b| a | b)
    }
}
