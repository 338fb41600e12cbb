//! Method signatures. Each encoding is parsed once, and lives for ever, as does its call plan.

use std::ffi::{CStr, CString};
use std::iter;
use std::sync::OnceLock;

use super::Slot;
use super::ffi::Description;
use crate::abi::{Class, Object, Text};
use crate::arch::{self, Place, Plan, Returning, Route};
use crate::encoding::{self, Kind, MethodTypes, Parameter, Type};
use crate::memory::{self, Native, Payload};
use crate::model::built_in_class;
use crate::sys::fork::Gate;
use crate::sys::names::{NameTable, Named};
use crate::sys::{Error, Result, refusal, refuse};

/// The result or an argument.
pub struct Field {
    pub encoding: CString,
    pub size: usize,
}

/// Why some values of a call cannot be located.
#[derive(Default)]
pub(super) struct Doubts {
    pub result: Option<String>,
    /// About the arguments that the plan stops short of.
    pub arguments: Option<String>,
}

pub struct Signature {
    pub plan: Plan,
    pub fits_registers: bool,
    /// The arguments fit the registers, and so does the result.
    pub is_register_only: bool,
    pub returns_integers: bool,
    /// An argument or the result is a struct or a union of over 16 bytes.
    pub has_large_struct: bool,
    pub returning: Returning,
    pub types: MethodTypes,
    pub result: Field,
    pub arguments: Vec<Field>,
    /// How many of the first two arguments are words, as a receiver and a selector are.
    pub leading_words: usize,
    /// The first argument is a block, and no selector follows.
    pub is_for_block: bool,
    /// What the encoding does not tell. Only a hooked method's signature has any doubts.
    pub(super) doubts: Doubts,
    /// How many bytes of each vector register a hooked call saves in `arch::WideRegisters`; zero
    /// if a frame has room for all its values.
    pub wide_bytes: u8,
    /// The signature of the calls whose result does not travel as this one says.
    pub(super) with_other_result: OnceLock<&'static Signature>,
    text: Box<CStr>,
    description: OnceLock<Option<Description>>,
    object: OnceLock<Object>,
}

static INTERNED: NameTable<Signature> = NameTable::new();

impl Named for Signature {
    fn name(&self) -> Text {
        // SAFETY: a signature in the table is never freed.
        unsafe { Text::borrow(&self.text) }
    }
}

built_in_class!(NS_METHOD_SIGNATURE, exported "NSMethodSignature", size_of::<Native<&Signature>>());

impl Payload for &'static Signature {
    fn class() -> Class {
        NS_METHOD_SIGNATURE.class()
    }
}

/// The start of an encoding, for a message.
pub(super) fn excerpt(text: Text) -> String {
    let bytes = text.bytes();
    let ellipsis = if bytes.len() > 60 { "..." } else { "" };
    format!("\"{}{ellipsis}\"", bytes[..bytes.len().min(60)].escape_ascii())
}

impl Signature {
    #[inline]
    pub fn intern(text: Text) -> Result<&'static Signature> {
        if let Some(known) = INTERNED.find(text) {
            return Ok(known);
        }
        Signature::add(text)
    }

    #[cold]
    fn add(text: Text) -> Result<&'static Signature> {
        let new = Signature::parse(text)?;
        Ok(INTERNED.intern(text, || Box::leak(Box::new(new))))
    }

    fn parse(text: Text) -> Result<Signature> {
        let types = encoding::parse_method(text.bytes())
            .map_err(|error| refusal!("{error}, in {}", excerpt(text)))?;
        let argument_types: Vec<_> = types.arguments.iter().map(|argument| &argument.ty).collect();
        let plan = arch::plan(&types.result.ty, &argument_types).map_err(|error| {
            refusal!("type encoding {} cannot be called: {error}", excerpt(text))
        })?;

        Ok(Signature::new(text, types, plan, Doubts::default()))
    }

    pub(super) fn new(text: Text, types: MethodTypes, plan: Plan, doubts: Doubts) -> Signature {
        let bytes = text.bytes();
        let field = |parameter: &Parameter| {
            let encoding =
                if parameter.span.is_empty() { b"?" } else { &bytes[parameter.span.clone()] };
            Field { encoding: CString::new(encoding).unwrap_or_default(), size: parameter.ty.size }
        };
        let is_word =
            |place: &&Place| place.size == 8 && matches!(place.route, Route::Integer { .. });
        let all = || iter::once(&types.result).chain(&types.arguments).map(|it| &it.ty);
        // clang writes an empty struct for one that holds a vector. A person, who writes no offsets,
        // may write a struct of the vector's size, but not one of several structs, as a rectangle is.
        let is_like_vector = |ty: &Type| {
            let structs = || ty.members().filter(|(_, it)| matches!(it.kind, Kind::Struct(_)));
            matches!(ty.size, 32 | 64) && structs().count() < 2
        };
        let is_by_hand = !bytes.windows(4).any(|part| part == b"@0:8");
        let may_have_vectors = doubts.result.is_some()
            || doubts.arguments.is_some()
            || all().any(|ty| ty.size == 0 && ty.kind != Kind::Void)
            || is_by_hand && all().any(is_like_vector);
        let is_wide = may_have_vectors || plan.stacked_results > 0;
        Signature {
            fits_registers: plan.fits_registers(),
            is_register_only: plan.fits_registers() && !plan.returns_in_memory(),
            returns_integers: plan.returns_integers(),
            has_large_struct: all()
                .any(|ty| ty.size > 16 && matches!(ty.kind, Kind::Struct(_) | Kind::Union(_))),
            returning: plan.returning(),
            result: field(&types.result),
            arguments: types.arguments.iter().map(field).collect(),
            leading_words: plan.arguments.iter().take(2).take_while(is_word).count(),
            is_for_block: types.arguments.first().is_some_and(|it| it.ty.kind == Kind::Block),
            wide_bytes: if is_wide { arch::wide_bytes(may_have_vectors) } else { 0 },
            plan,
            types,
            doubts,
            text: text.c_str().into(),
            with_other_result: OnceLock::new(),
            description: OnceLock::new(),
            object: OnceLock::new(),
        }
    }

    pub fn text(&self) -> Text {
        self.name()
    }

    pub fn from_object(object: Object) -> Result<&'static Signature> {
        let signature = Native::<&Signature>::get(&object).copied();
        signature.ok_or_else(|| {
            refusal!("this {} is not a method signature that objrt made", object.class())
        })
    }

    /// The `NSMethodSignature`, which is immortal.
    #[inline]
    pub fn object(&'static self) -> Result<Object> {
        if let Some(&object) = self.object.get() {
            return Ok(object);
        }
        let new = Native::create(self)?;
        let _gate = Gate::enter();
        Ok(*self.object.get_or_init(|| {
            memory::pin(new.get());
            new.into_raw()
        }))
    }

    /// libffi's description, unless libffi would get the call wrong.
    pub(super) fn description(&self) -> Option<&Description> {
        let describe = || {
            let _gate = Gate::enter();
            self.description.get_or_init(|| Description::new(&self.types, &self.plan))
        };
        self.description.get().unwrap_or_else(describe).as_ref()
    }

    #[inline]
    pub fn argument(&self, index: usize) -> Result<&Field> {
        let count = self.arguments.len();
        self.arguments
            .get(index)
            .ok_or_else(|| refusal!("index {index} is past the last of {count} arguments"))
    }

    /// Where a value travels. Refuses a null `buffer`, unless the value is empty.
    #[inline]
    pub fn place(&self, slot: Slot, buffer: *const u8) -> Result<&Place> {
        let place = match slot {
            Slot::Result if self.doubts.result.is_some() => None,
            Slot::Result => Some(&self.plan.result),
            Slot::Argument(index) => self.plan.arguments.get(index),
        };
        let Some(place) = place else { return Err(self.why_no_place(slot)) };
        if buffer.is_null() && place.size > 0 {
            refuse!("the buffer for a value is NULL");
        }
        Ok(place)
    }

    #[cold]
    fn why_no_place(&self, slot: Slot) -> Error {
        let (value, doubt) = match slot {
            Slot::Result => ("the result".into(), &self.doubts.result),
            Slot::Argument(index) => match self.argument(index) {
                Ok(_) => (format!("argument {index}"), &self.doubts.arguments),
                Err(error) => return error,
            },
        };
        let doubt = doubt.as_deref().unwrap_or_default();
        refusal!("{value} of {} cannot be located: {doubt}", excerpt(self.text()))
    }

    /// Why some value of the call cannot be located, if that is so.
    pub fn doubt(&self) -> Option<&str> {
        self.doubts.result.as_deref().or(self.doubts.arguments.as_deref())
    }

    /// For a slot that has a place.
    #[inline]
    pub(super) fn kind_and_place(&self, slot: Slot) -> (&Kind, &Place) {
        let Signature { types, plan, .. } = self;
        match slot {
            Slot::Result => (&types.result.ty.kind, &plan.result),
            Slot::Argument(index) => (&types.arguments[index].ty.kind, &plan.arguments[index]),
        }
    }

    /// Whether a slot that has a place holds an object or a block.
    #[inline]
    pub fn is_object(&self, slot: Slot) -> bool {
        matches!(self.kind_and_place(slot).0, Kind::Object | Kind::Block)
    }

    /// The indices of the objects and blocks after `_cmd`, among the first `count` arguments.
    pub fn objects_among(&self, count: usize) -> impl Iterator<Item = usize> {
        let indices = 2..count.min(self.plan.arguments.len());
        indices.filter(|&index| self.is_object(Slot::Argument(index)))
    }

    /// Only a compiler's other results can travel otherwise than their encoding says.
    pub fn returns_scalar(&self) -> bool {
        let kind = &self.types.result.ty.kind;
        !matches!(kind, Kind::Struct(_) | Kind::Union(_) | Kind::Unknown | Kind::Vector(_))
    }

    /// Whether the method may leave its result on a floating-point register stack.
    pub fn may_return_stacked(&self) -> bool {
        self.plan.stacked_results > 0 || self.doubts.result.is_some()
    }

    #[inline]
    pub fn require_method(&'static self) -> Result<&'static Signature> {
        if self.leading_words < 2 {
            refuse!(
                "type encoding {} does not begin with a receiver and a selector",
                excerpt(self.text())
            );
        }
        Ok(self)
    }

    /// Whether a call of the one is a good call of the other.
    pub fn is_called_like(&self, other: &Signature) -> bool {
        let [ours, theirs] =
            [self, other].map(|it| iter::once(&it.types.result).chain(&it.types.arguments));
        self.arguments.len() == other.arguments.len()
            && ours.zip(theirs).all(|(ours, theirs)| ours.ty.same_layout(&theirs.ty))
    }

    /// The arguments' sizes, each rounded up to a word.
    pub fn frame_length(&self) -> usize {
        self.arguments.iter().map(|argument| argument.size.next_multiple_of(8)).sum()
    }

    /// Whether the two describe the same types, whatever their offsets say.
    pub fn is_equivalent(&self, other: &Signature) -> bool {
        self.encodings().eq(other.encodings())
    }

    pub fn encodings(&self) -> impl Iterator<Item = &CStr> {
        iter::once(&self.result).chain(&self.arguments).map(|field| &*field.encoding)
    }
}
