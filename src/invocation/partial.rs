//! The signatures of hooked methods. A hooked call is passed on as it came, so its encoding need not
//! tell everything: the plan stops short of the first argument that cannot be located.

use std::ffi::CString;

use super::Signature;
use super::signature::{Doubts, excerpt};
use crate::abi::Text;
use crate::arch::{self, Plan};
use crate::encoding::{self, Kind, MethodTypes, Parameter, PartialTypes, Type};
use crate::selector::Selector;
use crate::sys::fork::Gate;
use crate::sys::{HASHER, Lock, Map, Result, refusal};

const TEMPLATE: &str = "an encoding does not tell how a C++ template's instance is passed by value";

const VOID: Type = Type { kind: Kind::Void, size: 0, align: 1 };

/// Any struct that is too large for registers.
const IN_MEMORY: Type = Type { kind: Kind::Struct(Vec::new()), size: 128, align: 8 };

/// How a call has shown that its result travels.
#[derive(Clone, Copy)]
enum Seen {
    Nothing,
    InMemory,
    InRegisters,
}

impl Signature {
    /// Refuses only an encoding that is malformed, or that has no receiver and selector. An empty
    /// one tells nothing, but for those two.
    pub fn of_hooked(text: Text, selector: Selector) -> Result<&'static Signature> {
        /// By the encoding and the number of arguments.
        static PARTIAL: Lock<Map<(CString, usize), &Signature>> =
            Lock::new(Map::with_hasher(HASHER));

        let text = if text.first_byte() == 0 { Text::new(c"?@:") } else { text };
        let count = 2 + selector.colons();
        if let Ok(whole) = Signature::intern(text)
            && whole.require_method()?.arguments.len() >= count
            && !whole.types.result.has_template
            && !whole.types.arguments.iter().any(|argument| argument.has_template)
        {
            return Ok(whole);
        }
        let new = Signature::partial(text, count, Seen::Nothing)?;
        let key = (text.c_str().to_owned(), count);
        let signature = *PARTIAL.lock().entry(key).or_insert_with(|| Box::leak(Box::new(new)));
        signature.require_method()
    }

    /// The signature for a call whose receiver is not in the register that this one says. That is
    /// so on x86-64 for a packed struct, a C++ class with a destructor, or a struct with a weak
    /// field, all of which return in memory however small they are.
    #[cold]
    pub fn with_other_result(&'static self) -> &'static Signature {
        let seen = if self.plan.returns_in_memory() { Seen::InRegisters } else { Seen::InMemory };
        let make = || match Signature::partial(self.text(), self.arguments.len(), seen) {
            Ok(new) => Box::leak(Box::new(new)),
            Err(_) => self,
        };
        let _gate = Gate::enter();
        self.with_other_result.get_or_init(make)
    }

    pub fn has_had_other_result(&self) -> bool {
        self.with_other_result.get().is_some()
    }

    fn partial(text: Text, count: usize, seen: Seen) -> Result<Signature> {
        let malformed = |error| refusal!("{error}, in {}", excerpt(text));
        let PartialTypes { result, mut arguments, fault } =
            encoding::parse_method_partly(text.bytes()).map_err(malformed)?;
        if let Some(error) = fault.clone().filter(|it| !it.is_about_layout()) {
            return Err(malformed(error));
        }
        let (travels_like, result_doubt) = route_of_result(&result, seen);
        let (mut plan, stopped) = plan_as_far_as_possible(travels_like, &arguments);

        let unknown =
            Parameter { ty: Type::UNKNOWN, span: 0..0, oneway: false, has_template: false };
        let count = count.max(arguments.len() + usize::from(fault.is_some()));
        let is_short = arguments.len() < count;
        arguments.resize(count, unknown.clone());
        arguments[plan.arguments.len()..].iter_mut().for_each(|it| it.ty = Type::UNKNOWN);

        let mut result = result.unwrap_or(unknown);
        if matches!(seen, Seen::InMemory) {
            // No more than this can be zeroed without the risk of writing past its end.
            plan.result.size =
                if result_doubt.is_some() { result.ty.unpadded_size() } else { result.ty.size };
        }
        if result_doubt.is_some() {
            result.ty = Type::UNKNOWN;
        }
        let too_short = || "the selector has more colons than the encoding has arguments".into();
        let doubts = Doubts {
            result: result_doubt,
            arguments: stopped.or(fault.map(|it| it.to_string())).or(is_short.then(too_short)),
        };
        Ok(Signature::new(text, MethodTypes { result, arguments }, plan, doubts))
    }
}

/// A type that travels as the result does, and the reason if the result cannot be read.
fn route_of_result(
    result: &std::result::Result<Parameter, encoding::Error>,
    seen: Seen,
) -> (&Type, Option<String>) {
    let fallback =
        if matches!(seen, Seen::InMemory) { const { &IN_MEMORY } } else { const { &VOID } };
    let Parameter { ty, has_template, .. } = match result {
        Ok(result) => result,
        Err(error) => return (fallback, Some(error.to_string())),
    };
    let plan = match arch::plan(ty, &[]) {
        Ok(plan) => plan,
        Err(error) => return (fallback, Some(error.to_string())),
    };
    let is_aggregate = matches!(ty.kind, Kind::Struct(_) | Kind::Union(_)) && ty.size > 0;
    match seen {
        // Where the result's address has a register of its own, no call shows how it travels.
        Seen::Nothing
            if *has_template
                && !plan.returns_in_memory()
                && !arch::RESULT_ADDRESS_SHIFTS_ARGUMENTS =>
        {
            (fallback, Some(TEMPLATE.into()))
        }
        Seen::Nothing => (ty, None),
        // With no padding, it is laid out alike whether it is packed or not.
        Seen::InMemory if is_aggregate && (*has_template || ty.unpadded_size() == ty.size) => {
            (fallback, None)
        }
        _ => (fallback, Some("it is not returned as its encoding says, and may be packed".into())),
    }
}

/// Gives the reason too, if the plan stops short of an argument.
fn plan_as_far_as_possible(result: &Type, arguments: &[Parameter]) -> (Plan, Option<String>) {
    let plain = arguments.iter().take_while(|argument| !argument.has_template);
    let types: Vec<&Type> = plain.map(|argument| &argument.ty).collect();
    let counts: Vec<usize> = (1..=types.len()).collect();
    let count = counts.partition_point(|&count| arch::plan(result, &types[..count]).is_ok());
    let stopped = match types.get(..=count) {
        Some(too_many) => arch::plan(result, too_many).err().map(|error| error.to_string()),
        None => (count < arguments.len()).then(|| TEMPLATE.into()),
    };
    (arch::plan(result, &types[..count]).expect("these types have been planned"), stopped)
}
