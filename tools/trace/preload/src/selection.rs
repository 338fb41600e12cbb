//! Which classes and selectors the user's patterns select.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use glob::Pattern;
use objrt_trace_session::{Filter, Seen, Settings};

struct Rule {
    filter: Filter,
    pattern: Pattern,
    has_matched: &'static AtomicBool,
}

pub struct Selection(Vec<Rule>);

impl Selection {
    pub fn new(settings: &Settings, seen: &'static Seen) -> Selection {
        let rules = settings.patterns.iter().zip(&seen.patterns);
        let rules = rules.filter_map(|((filter, glob), has_matched)| {
            Some(Rule { filter: *filter, pattern: Pattern::new(glob).ok()?, has_matched })
        });
        Selection(rules.collect())
    }

    pub fn has_class(&self, name: &[u8]) -> bool {
        self.admits(name, Filter::Class, Filter::ExcludeClass)
    }

    pub fn has_selector(&self, name: &[u8]) -> bool {
        self.admits(name, Filter::Selector, Filter::ExcludeSelector)
    }

    pub fn names_selectors(&self) -> bool {
        self.0.iter().any(|rule| rule.filter == Filter::Selector)
    }

    fn admits(&self, name: &[u8], include: Filter, exclude: Filter) -> bool {
        let name = String::from_utf8_lossy(name);
        let (included, excluded) = (self.matches(include, &name), self.matches(exclude, &name));
        included.unwrap_or(true) && !excluded.unwrap_or(false)
    }

    /// Gives nothing if there is no such pattern. Tries all, to learn which of them match.
    fn matches(&self, filter: Filter, name: &str) -> Option<bool> {
        let rules = self.0.iter().filter(|rule| rule.filter == filter);
        let outcomes = rules.map(|rule| {
            let matches = rule.pattern.matches(name);
            rule.has_matched.fetch_or(matches, Relaxed);
            matches
        });
        outcomes.reduce(|a, b| a | b)
    }
}
