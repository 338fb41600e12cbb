//! First messages that race.

use super::{NonAtomic, spawn};
use crate::abi::Class;
use crate::dispatch::initialize::initialize;
use crate::model::Pair;

static BASE: Pair = Pair::new(&BASE, None);
static DERIVED: Pair = Pair::new(&DERIVED, Some(&BASE));

#[derive(Default)]
struct Program {
    base_messages_derived: std::cell::Cell<bool>,
    base_runs: NonAtomic,
    derived_runs: NonAtomic,
}

loom::lazy_static! {
    static ref PROGRAM: Program = Program::default();
}

/// The `+initialize` of both classes.
pub fn method(class: Class) {
    let is_base = class == BASE.class();
    if is_base && PROGRAM.base_messages_derived.get() {
        initialize(DERIVED.class());
    }
    let runs = if is_base { &PROGRAM.base_runs } else { &PROGRAM.derived_runs };
    runs.set(runs.get() + 1);
}

/// A message gets through only when both methods have run, once, and it sees what they wrote.
fn message_derived() {
    initialize(DERIVED.class());
    assert_eq!((PROGRAM.base_runs.get(), PROGRAM.derived_runs.get()), (1, 1));
}

fn race(base_messages_derived: bool) {
    PROGRAM.base_messages_derived.set(base_messages_derived);
    let other = spawn(message_derived);
    message_derived();
    other();
}

pub fn racing() {
    race(false);
}

pub fn subclass_inside_superclass() {
    race(true);
}
