//! The C types. Each pointer is an optional handle, so null has to be dealt with before use.
//! `cbindgen.toml` gives the C spelling of those that have another.

use crate::compat::gcc::mutex::{Condition, Mutex};
use crate::{abi, model};

pub use abi::c_names::*;
pub use abi::{Imp, Object, Text};

pub type BOOL = abi::Bool;
pub type Method = Option<model::Method>;
pub type Ivar = Option<&'static model::Ivar>;
pub type objc_property_t = Option<&'static model::Property>;

pub type CText = Option<Text>;
pub type IvarLayout = Option<Text>;
pub type ImageHeader = *const std::ffi::c_void;
pub type ProtocolRef = Option<model::Protocol>;
pub type ProtocolList = *mut ProtocolRef;
pub type BlockId = Option<crate::block::Block>;
pub type BlockPointer = Option<crate::block::Block>;
pub type ClassEnumerator = BlockId;
pub type UnretainedId = id;
pub type objc_mutex_t = Option<&'static Mutex>;
pub type OwnedMutex = Option<Box<Mutex>>;
/// A mutex that is about to be freed. It is not a `Box`, since another thread may still be
/// unlocking it.
pub type RawMutex = Option<std::ptr::NonNull<Mutex>>;
pub type objc_condition_t = Option<&'static Condition>;
pub type OwnedCondition = Option<Box<Condition>>;
/// A class pointer that is not followed unless it is aligned.
pub type RawClass = *mut abi::ClassRecord;

pub const YES: BOOL = 1;
pub const NO: BOOL = 0;

/// GCC's headers and ours say `int`, and libobjc2's say `size_t`. So it fills the whole register.
pub type WideInt = usize;
