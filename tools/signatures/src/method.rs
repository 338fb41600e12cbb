//! A random method for hooks to watch, and the functions that call it.

use std::ops::Range;

use fastrand::Rng;

use crate::claim::{Claim, LIES};
use crate::passed::{Language, Passed, Stock};
use crate::scalars::Family;

/// `CLAIMS` in `watched.h`.
const CLAIMS: usize = 5;

pub struct Method {
    index: usize,
    language: Language,
    /// `None` for `void`.
    result: Option<Passed>,
    arguments: Vec<Passed>,
    /// How many arguments come before `...`, if the method is variadic.
    named: Option<usize>,
    /// The first is the true one.
    claims: Vec<Claim>,
}

impl Method {
    pub fn random(rng: &mut Rng, stock: &Stock, index: usize) -> Method {
        let count = if rng.bool() { rng.usize(..=5) } else { rng.usize(6..=16) };
        let leaning = [Some(Family::Integer), Some(Family::Float), None, None][rng.usize(..4)];
        let undescribed_percent = [0, 10, 30, 80][rng.usize(..4)];
        let draw = |rng: &mut Rng| match leaning {
            Some(family) if rng.u8(..100) < 60 => stock.scalar(rng, family),
            _ => stock.any(rng, undescribed_percent),
        };
        let mut arguments: Vec<_> = (0..count).map(|_| draw(rng)).collect();
        let mut named = None;
        if index.is_multiple_of(4) {
            // With few named arguments, the others start in registers.
            arguments.truncate(if rng.bool() { 0 } else { count });
            arguments.push(stock.scalar(rng, Family::Pointer));
            named = Some(arguments.len());
            let unnamed =
                if index.is_multiple_of(64) { rng.usize(200..=400) } else { rng.usize(..=24) };
            let drawn = std::iter::repeat_with(|| draw(rng));
            arguments.extend(drawn.filter(Passed::can_be_unnamed).take(unnamed));
        }
        let result = (rng.u8(..12) > 0).then(|| stock.any(rng, 35));
        let encoded = &arguments[..named.unwrap_or(arguments.len())];
        let mut claims = vec![Claim::truth(&format!("method{index}"), result.as_ref(), encoded)];
        // For a selector with no colon, an instead hook copies only 4 KiB of the caller's stack.
        let is_long = arguments.iter().map(|ty| ty.size + 64).sum::<usize>() > 4096;
        while claims.len() < CLAIMS {
            let lie = LIES[rng.usize(..LIES.len())];
            if !is_long || lie != "no colons" {
                let stem = format!("method{index}_{}", claims.len());
                claims.push(Claim::lie(rng, lie, &stem, result.as_ref(), encoded));
            }
        }
        Method { index, language: stock.language, result, arguments, named, claims }
    }

    pub fn callee(&self) -> String {
        let (index, result, named) = (self.index, self.result_name(), self.named_count());
        let dots = self.dots();
        let (head, receiver) = match self.language {
            Language::C => {
                let parameters = self.parameters(named);
                (
                    format!(
                        "static {result} callee{index}(void *self, void *_cmd{parameters}{dots})"
                    ),
                    "self",
                )
            }
            Language::ObjectiveCxx => {
                let parameters = self.each(0..named, |at, ty| format!(":({})a{at} ", ty.name));
                (format!("- ({result})method{index}{parameters}{dots}"), "(__bridge void *)self")
            }
        };
        let mut unnamed = String::new();
        if self.named.is_some() {
            let taken = self.each(named..self.arguments.len(), |at, Passed { name, .. }| {
                format!("    {name} a{at} = va_arg(list, {name});\n")
            });
            unnamed = format!(
                "    va_list list;\n    va_start(list, a{});\n{taken}    va_end(list);\n",
                named - 1
            );
        }
        let entry = format!("callee_entered({receiver}, (void *)_cmd, arguments)");
        let answer = match &self.result {
            Some(ty) => format!("return {}", ty.load(&entry)),
            None => entry,
        };
        format!(
            "{head} {{\n{unnamed}    {}\n    {answer};\n}}\n\n",
            self.addresses(self.arguments.len())
        )
    }

    /// The other functions that `struct method` lists.
    pub fn functions(&self) -> String {
        let (index, result, named) = (self.index, self.result_name(), self.named_count());
        let count = self.arguments.len();
        let values = |range, separator: &str| {
            self.each(range, |at, ty| {
                format!("{separator}{}", ty.load(&format!("arguments[{at}]")))
            })
        };
        let store = |call: String| match &self.result {
            Some(ty) => format!("*({} *)result = {}", ty.plain(), ty.unwrap(&call)),
            None => call,
        };
        let told = self.claims[0].told();
        let block = format!(
            "void *info{}) {{\n    {}\n    block_entered(info, arguments, {told});\n}}",
            self.parameters(told),
            self.addresses(told)
        );
        let own = match self.language {
            Language::C => format!(
                "static void hook{index}(void *block UNUSED, {block}\n\
                 GLOBAL_BLOCK(block{index}, hook{index}, \"v@?@{}\");\n",
                self.each(0..told, |_, ty| ty.encoding.clone())
            ),
            Language::ObjectiveCxx => format!(
                "static const id block{index} = ^({block};\nCALLER(send{index}) {{\n    {};\n}}\n",
                store(format!(
                    "[(__bridge Compiled *)first method{index}{}{}]",
                    values(0..named, " :"),
                    values(named..count, ", ")
                ))
            ),
        };
        let types = self.each(0..count, |_, ty| format!("&{}_type, ", ty.plain()));
        format!(
            "{own}CALLER(call{index}) {{\n    \
                 typedef {result} (*typed)(void *, void *{}{});\n    {};\n\
             }}\n\
             static {result} probe{index}(void *argument) {{ probe_entered(argument); }}\n\
             static const struct type *const types{index}[] = {{{types}NULL}};\n\n",
            self.parameters(named),
            self.dots(),
            store(format!("((typed)function)(first, second{})", values(0..count, ", "))),
        )
    }

    pub fn table_row(&self) -> String {
        let index = self.index;
        let own = match self.language {
            Language::C => format!("(function_t)callee{index}, NULL"),
            Language::ObjectiveCxx => format!("NULL, send{index}"),
        };
        format!(
            "    {{{own}, call{index}, (function_t)probe{index}, &block{index}, &{}_type, {}, \
             types{index}, {{\n{}    }}}},\n",
            self.result.as_ref().map_or("void", Passed::plain),
            self.arguments.len(),
            self.claims.iter().map(Claim::table_row).collect::<String>(),
        )
    }

    fn result_name(&self) -> &str {
        self.result.as_ref().map_or("void", |ty| &ty.name)
    }

    fn named_count(&self) -> usize {
        self.named.unwrap_or(self.arguments.len())
    }

    fn dots(&self) -> &str {
        if self.named.is_some() { ", ..." } else { "" }
    }

    fn parameters(&self, count: usize) -> String {
        self.each(0..count, |at, ty| format!(", {} a{at}", ty.name))
    }

    fn addresses(&self, count: usize) -> String {
        let list = self.each(0..count, |at, ty| format!("&{}, ", ty.unwrap(&format!("a{at}"))));
        format!("void *arguments[] = {{{list}NULL}};")
    }

    fn each(&self, range: Range<usize>, text: impl Fn(usize, &Passed) -> String) -> String {
        range.map(|at| text(at, &self.arguments[at])).collect()
    }
}
