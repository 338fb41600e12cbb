//! What the user asked for, as traced processes need to know it.

use std::ffi::CString;
use std::io;
use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;

pub const MAX_PATTERNS: usize = 1024;
const CAPACITY: usize = 1 << 18;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Filter {
    Class,
    ExcludeClass,
    Selector,
    ExcludeSelector,
}

impl Filter {
    pub const ALL: [Filter; 4] =
        [Filter::Class, Filter::ExcludeClass, Filter::Selector, Filter::ExcludeSelector];

    pub fn option(self) -> &'static str {
        ["class", "exclude-class", "selector", "exclude-selector"][self as usize]
    }

    /// The option's argument as a pattern of the runtime's, in which a space ends the class.
    pub fn pattern(self, argument: &str) -> String {
        let glob = argument.replace(' ', "?");
        if self.is_of_classes() { format!("*[{glob} *]") } else { format!("*[* {glob}]") }
    }

    pub fn is_of_classes(self) -> bool {
        matches!(self, Filter::Class | Filter::ExcludeClass)
    }
}

#[derive(Default)]
pub struct Settings {
    pub sends_events: bool,
    /// The tree shares a stream with the program, which must not run ahead of it.
    pub in_step: bool,
    pub counts: bool,
    pub has_cycle_counter: bool,
    pub patterns: Vec<(Filter, String)>,
    pub libraries: Vec<CString>,
}

/// Four flags, then entries of a tag and a C string, then a zero.
#[repr(C)]
pub struct Stored([AtomicU8; CAPACITY]);

const LIBRARY: u8 = b'L';
const FIRST_FILTER: u8 = 1;

impl Stored {
    pub(crate) fn store(&self, settings: &Settings) -> io::Result<()> {
        let Settings { sends_events, in_step, counts, has_cycle_counter, .. } = *settings;
        let mut bytes = [sends_events, in_step, counts, has_cycle_counter].map(u8::from).to_vec();
        let patterns = settings.patterns.iter();
        let patterns =
            patterns.map(|(filter, glob)| (FIRST_FILTER + *filter as u8, glob.as_bytes()));
        let libraries = settings.libraries.iter().map(|path| (LIBRARY, path.as_bytes()));
        for (tag, text) in patterns.chain(libraries) {
            bytes.extend([&[tag], text, &[0]].concat());
        }
        if bytes.len() >= CAPACITY || settings.patterns.len() > MAX_PATTERNS {
            let limit = format!("more than {MAX_PATTERNS} patterns or {CAPACITY} bytes of options");
            return Err(io::Error::other(limit));
        }
        self.0.iter().zip(bytes).for_each(|(to, byte)| to.store(byte, Relaxed));
        Ok(())
    }

    pub fn load(&self) -> Settings {
        let mut bytes = self.0.iter().map(|byte| byte.load(Relaxed));
        let [sends_events, in_step, counts, has_cycle_counter] =
            [(); 4].map(|()| bytes.next() == Some(1));
        let mut settings =
            Settings { sends_events, in_step, counts, has_cycle_counter, ..Settings::default() };
        while let Some(tag @ FIRST_FILTER..) = bytes.next() {
            let text: Vec<u8> = bytes.by_ref().take_while(|&byte| byte != 0).collect();
            match Filter::ALL.get(usize::from(tag - FIRST_FILTER)) {
                Some(&filter) => {
                    settings.patterns.push((filter, String::from_utf8_lossy(&text).into()));
                }
                None => settings.libraries.extend(CString::new(text)),
            }
        }
        settings
    }
}
