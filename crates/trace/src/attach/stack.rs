//! Walks a stopped thread's stack by the unwind tables, which stripping leaves in place.

use gimli::{
    BaseAddresses, CfaRule, EhFrame, EhFrameHdr, EvaluationResult, Location, NativeEndian,
    RegisterRule, UnwindContext, UnwindSection, Value,
};
use nix::unistd::Pid;

use super::cpu::{CODE_ADDRESS_MASK, Registers, STACK_POINTER};
use super::images::{self, Image};

const MAX_FRAMES: usize = 20_000;
const MAX_OPERATIONS: u32 = 1000;

pub struct Frame<'a> {
    pub image: &'a Image,
    pub address: u64,
    /// The kernel's frame below a signal handler.
    pub is_signal: bool,
}

pub struct Stack<'a> {
    /// The innermost first.
    pub frames: Vec<Frame<'a>>,
    /// The walk came to the start of the thread.
    pub is_whole: bool,
}

fn word(thread: Pid, address: u64) -> Option<u64> {
    Some(u64::from_ne_bytes(images::read(thread, address, 8).try_into().ok()?))
}

/// Gives the caller's registers and its return address, which is zero at the start of the thread.
fn unwind(thread: Pid, frame: &mut Frame, registers: &[u64]) -> Option<(Vec<u64>, u64)> {
    let [(index_at, index), (entries_at, entries)] = frame.image.unwind_tables()?;
    let bases = BaseAddresses::default().set_eh_frame_hdr(*index_at).set_eh_frame(*entries_at);
    let section = EhFrame::new(entries, NativeEndian);
    let index = EhFrameHdr::new(index, NativeEndian).parse(&bases, 8).ok()?;
    let entry = (index.table()?)
        .fde_for_address(&section, &bases, frame.address, EhFrame::cie_from_offset)
        .ok()?;
    frame.is_signal = entry.is_signal_trampoline();
    let mut context = UnwindContext::new();
    let row = entry.unwind_info_for_address(&section, &bases, &mut context, frame.address).ok()?;

    let value_of = |register: gimli::Register| registers.get(usize::from(register.0)).copied();
    let evaluate = |expression: &gimli::UnwindExpression<usize>, initial: Option<u64>| {
        let mut evaluation = expression.get(&section).ok()?.evaluation(entry.cie().encoding());
        evaluation.set_max_iterations(MAX_OPERATIONS);
        if let Some(initial) = initial {
            evaluation.set_initial_value(initial);
        }
        let mut state = evaluation.evaluate();
        loop {
            state = match state.ok()? {
                EvaluationResult::Complete => break,
                EvaluationResult::RequiresMemory { address, .. } => {
                    evaluation.resume_with_memory(Value::Generic(word(thread, address)?))
                }
                EvaluationResult::RequiresRegister { register, .. } => {
                    evaluation.resume_with_register(Value::Generic(value_of(register)?))
                }
                _ => return None,
            };
        }
        match evaluation.as_result().first()?.location {
            Location::Address { address } => Some(address),
            _ => None,
        }
    };
    let base = match row.cfa() {
        CfaRule::RegisterAndOffset { register, offset } => {
            value_of(*register)?.wrapping_add_signed(*offset)
        }
        CfaRule::Expression(expression) => evaluate(expression, None)?,
    };
    let mut callers = registers.to_vec();
    callers[STACK_POINTER] = base;
    for (register, rule) in row.registers() {
        let Some(slot) = callers.get_mut(usize::from(register.0)) else { continue };
        *slot = match rule {
            RegisterRule::Undefined => 0,
            RegisterRule::SameValue => *slot,
            RegisterRule::Offset(offset) => word(thread, base.wrapping_add_signed(*offset))?,
            RegisterRule::ValOffset(offset) => base.wrapping_add_signed(*offset),
            RegisterRule::Register(other) => value_of(*other)?,
            RegisterRule::Expression(it) => word(thread, evaluate(it, Some(base))?)?,
            RegisterRule::ValExpression(it) => evaluate(it, Some(base))?,
            _ => return None,
        };
    }
    let address = *callers.get(usize::from(entry.cie().return_address_register().0))?;
    Some((callers, address & CODE_ADDRESS_MASK))
}

pub fn walk<'a>(thread: Pid, images: &'a [Image], stopped: &Registers) -> Stack<'a> {
    let (mut registers, mut address) = (stopped.in_dwarf_order(), stopped.pc());
    let mut frames = Vec::new();
    while frames.len() < MAX_FRAMES
        && let Some(image) = images.iter().find(|it| it.holds(address))
    {
        let mut frame = Frame { image, address, is_signal: false };
        let caller = unwind(thread, &mut frame, &registers);
        // A return address may lie beyond the end of its function.
        let back = u64::from(!frame.is_signal);
        frames.push(frame);
        match caller {
            None => break,
            Some((_, 0)) => return Stack { frames, is_whole: true },
            Some((callers, return_address)) => {
                (registers, address) = (callers, return_address - back)
            }
        }
    }
    Stack { frames, is_whole: false }
}
