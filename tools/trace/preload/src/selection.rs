//! Which classes and selectors the user's patterns select.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use objrt_trace_session::{Filter, Seen, Settings};

use crate::runtime::{Class, Pattern, Selector};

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
            Some(Rule {
                filter: *filter,
                pattern: Pattern::new(&filter.pattern(glob))?,
                has_matched,
            })
        });
        Selection(rules.collect())
    }

    pub fn has_class(&self, class: Class) -> bool {
        self.admits((class, 0), Filter::Class, Filter::ExcludeClass)
    }

    pub fn has_selector(&self, selector: Selector) -> bool {
        self.admits((0, selector), Filter::Selector, Filter::ExcludeSelector)
    }

    pub fn names_selectors(&self) -> bool {
        self.0.iter().any(|rule| rule.filter == Filter::Selector)
    }

    fn admits(&self, name: (Class, Selector), include: Filter, exclude: Filter) -> bool {
        let (included, excluded) = (self.matches(include, name), self.matches(exclude, name));
        included.unwrap_or(true) && !excluded.unwrap_or(false)
    }

    /// Gives nothing if there is no such pattern. Tries all, to learn which of them match.
    fn matches(&self, filter: Filter, name: (Class, Selector)) -> Option<bool> {
        let rules = self.0.iter().filter(|rule| rule.filter == filter);
        let outcomes = rules.map(|rule| {
            let matches = rule.pattern.matches(name.0, name.1);
            rule.has_matched.fetch_or(matches, Relaxed);
            matches
        });
        outcomes.reduce(|a, b| a | b)
    }
}
