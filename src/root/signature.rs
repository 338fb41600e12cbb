//! `NSMethodSignature`.

use super::define::{Definition, Methods, methods};
use super::string;
use crate::abi::{Bool, Id, Object, Text};
use crate::exception::misuse;
use crate::invocation::{NS_METHOD_SIGNATURE, Signature};
use crate::sys::{OrRecord, refusal};

pub static CLASSES: [Definition; 1] = [Definition {
    instance_methods: &[SIGNATURE],
    class_methods: &[CLASS],
    ..Definition::of(&NS_METHOD_SIGNATURE)
}];

fn read<T: Default>(this: Object, read: impl FnOnce(&'static Signature) -> T) -> T {
    Signature::read(this).or_record().map(|(it, _)| read(it)).unwrap_or_default()
}

static CLASS: Methods = methods! {
    fn c"signatureWithObjCTypes:"(_, types: Option<Text>) -> Id {
        let types = types.ok_or_else(|| refusal!("the type encoding of a signature is NULL"));
        types.and_then(Signature::intern).and_then(Signature::object).map_err(misuse).ok()
    }
};

/// These read a signature of Base's too.
pub static SIGNATURE: Methods = methods! {
    fn c"numberOfArguments"(this) -> usize { read(this, |it| it.arguments.len()) }
    fn c"getArgumentTypeAtIndex:"(this, index: usize) -> Option<Text> {
        read(this, |it| Some(Text::new(&it.argument(index).map_err(misuse).ok()?.encoding)))
    }
    fn c"methodReturnType"(this) -> Option<Text> { read(this, |it| Some(Text::new(&it.result.encoding))) }
    fn c"methodReturnLength"(this) -> usize { read(this, |it| it.result.size) }
    fn c"frameLength"(this) -> usize { read(this, Signature::frame_length) }
    fn c"isOneway"(this) -> Bool { read(this, |it| it.types.result.oneway.into()) }
    fn c"isEqual:"(this, other: Id) -> Bool {
        let other = other.and_then(|it| Signature::read(it).ok());
        read(this, |it| other.is_some_and(|(other, _)| it.is_equivalent(other)).into())
    }
    fn c"hash"(this) -> usize { read(this, |it| string::hash(it.encodings().collect::<Vec<_>>())) }
    fn c"description"(this) -> Id {
        read(this, |it| string::autoreleased(format!("<NSMethodSignature: {}>", it.text())))
    }
    // OCMock and JSPatch search this for Apple's words, to choose `_objc_msgForward_stret`.
    fn c"debugDescription"(this) -> Id {
        read(this, |it| {
            let is_special = if it.returning.receiver_register() == 0 { "NO" } else { "YES" };
            let text = format!("<NSMethodSignature: {}> is special struct return? {is_special}", it.text());
            string::autoreleased(text)
        })
    }
};
