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
        for owner in class.ancestry().take_while(|_| self.pattern.matches(Some(class), None)) {
            for method in owner.own_methods() {
                let selector = method.selector();
                if self.pattern.matches(None, Some(selector)) && names.insert(selector.name()) {
                    found.push((owner, method));
                }
            }
        }
        self.has_matched.fetch_or(!found.is_empty(), Relaxed);
        found
    }
}

/// The parts of a method's name that are to be tested.
type Name = (Option<Class>, Option<Sel>);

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
        self.admits((Some(class), None), Filter::Class, Filter::ExcludeClass)
    }

    pub fn has_selector(&self, selector: Sel) -> bool {
        self.admits((None, Some(selector)), Filter::Selector, Filter::ExcludeSelector)
    }

    /// Whether `--method` admits a class's own method.
    pub fn has_method(&self, class: Class, selector: Sel) -> bool {
        self.matches(Filter::Method, (Some(class), Some(selector))).unwrap_or(true)
    }

    fn admits(&self, name: Name, include: Filter, exclude: Filter) -> bool {
        let (included, excluded) = (self.matches(include, name), self.matches(exclude, name));
        included.unwrap_or(true) && !excluded.unwrap_or(false)
    }

    /// Gives nothing if there is no such pattern. Tries all, to learn which of them match.
    fn matches(&self, filter: Filter, (class, selector): Name) -> Option<bool> {
        let outcomes = self.rules(filter).map(|rule| {
            let matches = rule.pattern.matches(class, selector);
            rule.has_matched.fetch_or(matches, Relaxed);
            matches
        });
        outcomes.reduce(|a, b| a | b)
    }
}
