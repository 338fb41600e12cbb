//! Tells whether a file defines a class or a category. A program needs those even where it refers
//! to no symbol of the file's, and most categories have no global symbol at all.

/// Apple's ABI lists them in these sections, which the prefix header leaves empty in other files.
pub const LISTS: [&[u8]; 2] = [b"objc_classlist", b"objc_catlist"];

/// How the symbol of a definition starts. The first two are those lists, as bitcode names them.
const STEMS: [&[u8]; 6] = [
    b".LOBJC_LABEL_CLASS_$",
    b".LOBJC_LABEL_CATEGORY_$",
    b"__objc_class_name_",
    b"__objc_category_name_",
    b"._OBJC_CLASS_",
    b".objc_category_",
];

/// What has been seen of one file.
#[derive(Default)]
pub struct Evidence {
    pub has_definition: bool,
    calls_gnu_loader: bool,
    rules_out_unnamed: bool,
}

impl Evidence {
    /// Takes local symbols too.
    pub fn note(&mut self, name: &[u8], is_undefined: bool) {
        match name {
            b"__objc_exec_class" | b"__objc_load" => self.calls_gnu_loader |= is_undefined,
            // The first two show that the local symbols are there. For gnustep-2.x, clang defines
            // the third in a file with no category.
            b".objc_selector_list" | b"_OBJC_Module" | b".objc_null_category" => {
                self.rules_out_unnamed = true
            }
            _ if is_undefined || !matches!(name, [b'.' | b'_', ..]) => {}
            _ => self.has_definition |= STEMS.iter().any(|stem| name.starts_with(stem)),
        }
    }

    /// A shared library or a stripped object of a GNU ABI does not show its categories, so it counts.
    pub fn shows_class_or_category(&self) -> bool {
        self.has_definition || self.calls_gnu_loader && !self.rules_out_unnamed
    }
}
