//! A random signature, and the C functions that call it and have it.

use fastrand::Rng;

use crate::scalars::Family;
use crate::types::{Catalogue, Type};

/// `MAX_ARGUMENTS` in `signatures.h`.
const MAX_ARGUMENTS: usize = 16;

pub struct Signature<'a> {
    index: usize,
    /// `None` for `void`.
    result: Option<&'a Type>,
    arguments: Vec<Argument<'a>>,
    /// Whether the method's encoding has frame offsets, as a compiler's does.
    numbered: bool,
}

enum Argument<'a> {
    Value(&'a Type),
    /// Declared as an array of this many elements, and so passed as a pointer.
    Array(&'a Type, usize),
}

impl<'a> Signature<'a> {
    pub fn random(rng: &mut Rng, catalogue: &'a Catalogue, index: usize) -> Signature<'a> {
        let count = if rng.bool() { rng.usize(..=5) } else { rng.usize(6..=MAX_ARGUMENTS) };
        // Leaning to one family runs its registers out while the other's are still free.
        let leaning = [Some(Family::Integer), Some(Family::Float), None, None][rng.usize(..4)];
        let mut arguments = Vec::new();
        while arguments.len() < count {
            let argument = match (leaning, rng.u8(..100)) {
                (Some(family), 0..60) => Argument::Value(catalogue.scalar(rng, family)),
                (_, 88..98) => Argument::Value(catalogue.scalar(rng, Family::Atomic)),
                (_, 98..) => Argument::Array(catalogue.any(rng, 30), rng.usize(1..=9)),
                _ => Argument::Value(catalogue.any(rng, 50)),
            };
            if arguments.len() + 1 == count || !argument.misleads_clang(arguments.len()) {
                arguments.push(argument);
            }
        }
        let result = (rng.u8(..12) > 0).then(|| catalogue.any(rng, 60));
        Signature { index, result, arguments, numbered: rng.bool() }
    }

    /// The four functions that `struct signature` lists.
    pub fn functions(&self) -> String {
        let index = self.index;
        let parameters =
            self.each(|position, argument| format!(", {}", argument.declare(position)));
        let parameters = format!("void *first, void *second{parameters}");
        let values = self.each(|position, argument| {
            format!(", *({} *)arguments[{position}]", argument.passed_as())
        });
        let addresses = self.each(|position, _| format!("&a{position}, "));
        let widenings = self.each(|position, argument| match argument {
            Argument::Value(ty) if ty.family == Some(Family::Integer) && ty.size < 4 => {
                format!("    CHECK_WIDENING(a{position});\n")
            }
            _ => String::new(),
        });
        let (result, store, answer) = match self.result {
            Some(Type { name, .. }) => {
                (name.as_str(), format!("*({name} *)result = "), format!("return *({name} *)"))
            }
            None => ("void", String::new(), String::new()),
        };
        format!(
            "CALLER(call{index}) {{\n    \
                 {result} (*typed)({parameters}) = (__typeof__(typed))function;\n    \
                 {store}typed(first, second{values});\n\
             }}\n\
             static {result} callee{index}({parameters}) {{\n{widenings}    \
                 {answer}callee_entered(first, second, (void *[]){{{addresses}NULL}});\n\
             }}\n\
             static void hook{index}({parameters}) {{\n{widenings}    \
                 hook_block_entered(first, second, (void *[]){{{addresses}NULL}});\n\
             }}\n\
             static {result} produce{index}(void) {{\n    \
                 {answer}next_result();\n\
             }}\n\n"
        )
    }

    pub fn table_row(&self) -> String {
        let index = self.index;
        let result = self.result.map_or("void", |ty| &ty.name);
        let encodings = self.each(|_, argument| argument.encoding());
        let types = self.each(|_, argument| match argument {
            Argument::Value(ty) => format!("&{}_type, ", ty.name),
            Argument::Array(..) => "&array_parameter_type, ".into(),
        });
        format!(
            "    {{\"{}\",\n     \"{encodings}\",\n     \
             call{index}, (function_t)callee{index}, (function_t)hook{index}, \
             (function_t)produce{index},\n     &{result}_type, {}, {{{types}NULL}}}},\n",
            self.method_types(),
            self.arguments.len(),
        )
    }

    fn method_types(&self) -> String {
        let number = |offset: usize| if self.numbered { offset.to_string() } else { String::new() };
        let mut arguments = format!("@{}:{}", number(0), number(8));
        let mut offset = 16;
        for argument in &self.arguments {
            arguments += &(argument.encoding() + &number(offset));
            offset += argument.counted_size();
        }
        format!("{}{}{arguments}", self.result.map_or("v", |ty| &ty.encoding), number(offset))
    }

    fn each(&self, text: impl Fn(usize, &Argument) -> String) -> String {
        self.arguments
            .iter()
            .enumerate()
            .map(|(position, argument)| text(position, argument))
            .collect()
    }
}

impl Argument<'_> {
    /// Whether clang 19 may depart from the x86-64 ABI for the arguments after this one. It does
    /// not count an atomic's register, and wastes r9 on an `__int128` that does not fit there.
    fn misleads_clang(&self, position: usize) -> bool {
        let Argument::Value(ty) = self else { return false };
        ty.family == Some(Family::Atomic) || (position > 0 && matches!(&*ty.encoding, "t" | "T"))
    }

    fn declare(&self, position: usize) -> String {
        match self {
            Argument::Value(ty) => format!("{} a{position}", ty.name),
            Argument::Array(ty, length) => format!("{} a{position}[{length}]", ty.name),
        }
    }

    fn passed_as(&self) -> &str {
        match self {
            Argument::Value(ty) => &ty.name,
            Argument::Array(..) => "void *",
        }
    }

    fn encoding(&self) -> String {
        match self {
            Argument::Value(ty) => ty.encoding.clone(),
            Argument::Array(ty, length) => format!("[{length}{}]", ty.encoding),
        }
    }

    /// What compilers add to the frame offset for it.
    fn counted_size(&self) -> usize {
        match self {
            Argument::Value(ty) if ty.family == Some(Family::Integer) => ty.size.max(4),
            Argument::Value(ty) => ty.size,
            Argument::Array(..) => 8,
        }
    }
}
