//! The symbols by which each ABI names a class and its parts.

pub const CLASS: &str = "OBJC_CLASS_$_";
pub const METACLASS: &str = "OBJC_METACLASS_$_";
pub const CATCH_TYPE: &str = "OBJC_EHTYPE_$_";
pub const IVAR: &str = "OBJC_IVAR_$_";

pub enum Part<'name> {
    /// The class or its metaclass.
    Class,
    CatchType,
    Ivar(&'name str),
}

/// A symbol of Apple's ABI.
pub struct ClassSymbol<'name> {
    pub class: &'name str,
    pub part: Part<'name>,
}

impl ClassSymbol<'_> {
    pub fn parse(name: &str) -> Option<ClassSymbol<'_>> {
        if let Some(class) = name.strip_prefix(CLASS).or(name.strip_prefix(METACLASS)) {
            return Some(ClassSymbol { class, part: Part::Class });
        }
        if let Some(class) = name.strip_prefix(CATCH_TYPE) {
            return Some(ClassSymbol { class, part: Part::CatchType });
        }
        let (class, ivar) = name.strip_prefix(IVAR)?.split_once('.')?;
        Some(ClassSymbol { class, part: Part::Ivar(ivar) })
    }
}

/// What GCC's ABI and gnustep-2.x define for a class.
pub fn marks_of(class: &str) -> [String; 2] {
    [format!("__objc_class_name_{class}"), format!("._OBJC_CLASS_{class}")]
}
