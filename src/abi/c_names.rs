//! The handles under their C names, for items that a header is generated from.

#![allow(non_camel_case_types, clippy::upper_case_acronyms)]

pub type id = super::Id;
pub type Class = Option<super::Class>;
pub type SEL = Option<super::Sel>;
pub type IMP = Option<super::Imp>;
pub type CText = Option<super::Text>;
pub type LoadedCategory = *const std::ffi::c_void;
