//! For tests: a plan written as `result <- arguments`, with the registers' names.

use crate::arch::plan::{Home, Plan, Route};
use crate::arch::unsupported::Unsupported;
use crate::encoding::{Type, parse_method};

pub struct Notation {
    pub plan: fn(&Type, &[&Type]) -> Result<Plan, Unsupported>,
    /// For each run of registers in the frame: its offset, its stride and their names.
    pub banks: &'static [(usize, usize, &'static str)],
}

impl Notation {
    pub fn plan(&self, types: &str) -> Result<Plan, Unsupported> {
        let types = parse_method(types.as_bytes()).unwrap();
        let arguments: Vec<_> = types.arguments.iter().map(|argument| &argument.ty).collect();
        (self.plan)(&types.result.ty, &arguments)
    }

    pub fn of(&self, types: &str) -> String {
        let plan = self.plan(types).unwrap();
        let routes: Vec<_> = plan.arguments.iter().map(|place| self.route(&place.route)).collect();
        format!("{} <- {}", self.route(&plan.result.route), routes.join(" "))
    }

    fn route(&self, route: &Route) -> String {
        match route {
            Route::Integer { home, .. } => self.home(*home),
            Route::Stack(offset) => self.home(Home::Stack(*offset)),
            Route::Indirect(home) => format!("*{}", self.home(*home)),
            Route::Registers(pieces) if pieces.is_empty() => "-".into(),
            Route::Registers(pieces) => {
                let pieces = pieces.iter().map(|piece| {
                    format!("{}:{}", self.home(Home::Register(piece.register.into())), piece.length)
                });
                pieces.collect::<Vec<_>>().join(",")
            }
        }
    }

    fn home(&self, home: Home) -> String {
        match home {
            Home::Stack(offset) => format!("sp+{offset}"),
            Home::Register(offset) => {
                let mut registers = self.banks.iter().flat_map(|&(first, stride, names)| {
                    (first..).step_by(stride).zip(names.split(' '))
                });
                registers.find(|&(start, _)| start == offset).unwrap().1.into()
            }
        }
    }
}
