//! The C types. Each pointer is an optional handle, so null has to be dealt with before use.
//! `cbindgen.toml` gives the C spelling of those that have another.

use crate::{abi, model};

pub use abi::{Imp, Object, Text};

pub type BOOL = abi::Bool;
pub type id = abi::Id;
pub type Class = Option<abi::Class>;
pub type SEL = Option<abi::Sel>;
pub type IMP = Option<Imp>;
pub type Method = Option<model::Method>;
pub type Ivar = Option<&'static model::Ivar>;
pub type objc_property_t = Option<&'static model::Property>;

pub type CText = Option<Text>;
pub type IvarLayout = Option<Text>;
pub type ProtocolRef = Option<model::Protocol>;
pub type ProtocolList = *mut ProtocolRef;
pub type BlockId = Option<crate::block::Block>;
pub type BlockPointer = Option<crate::block::Block>;
pub type ClassEnumerator = BlockId;
pub type UnretainedId = id;
/// A class pointer that is not followed unless it is aligned.
pub type RawClass = *mut abi::ClassRecord;

pub const YES: BOOL = 1;
pub const NO: BOOL = 0;
