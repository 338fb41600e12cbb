//! What differs between CPUs in a stopped thread's registers. The runtime's half is in
//! `src/arch/*/detour.rs`.

use std::ffi::c_long;

use nix::unistd::Pid;

pub use self::this::*;

#[derive(Clone, Copy)]
pub struct Registers(pub libc::user_regs_struct);

/// A system call that the stop has interrupted, and that begins again afterwards.
#[derive(Clone, Copy)]
pub struct Wait {
    pub number: c_long,
    pub second_argument: u64,
}

/// The calls that fail with `EINTR` after any stop, by signal(7), and have then done nothing.
/// Reads and writes do so on a socket with a timeout.
fn can_be_repeated(number: c_long) -> bool {
    use libc::*;
    #[cfg(target_arch = "x86_64")]
    if number == SYS_epoll_wait {
        return true;
    }
    [SYS_epoll_pwait, SYS_epoll_pwait2, SYS_rt_sigtimedwait, SYS_semop, SYS_semtimedop]
        .into_iter()
        .chain([SYS_io_getevents, SYS_io_uring_enter, SYS_accept, SYS_accept4, SYS_connect])
        .chain([SYS_read, SYS_readv, SYS_recvfrom, SYS_recvmsg, SYS_recvmmsg])
        .chain([SYS_write, SYS_writev, SYS_sendto, SYS_sendmsg, SYS_sendmmsg])
        .any(|it| it == number)
}

#[cfg(target_arch = "x86_64")]
mod this {
    use super::*;

    /// DWARF's numbers.
    pub const STACK_POINTER: usize = 7;
    pub const CODE_ADDRESS_MASK: u64 = u64::MAX;

    const RED_ZONE: u64 = 128;
    const SYSCALL_BYTES: u64 = 2;
    /// The kernel's own results, which it turns into `EINTR` or a new start as the thread goes on.
    const ERESTARTSYS: i64 = -512;
    const ERESTARTNOHAND: i64 = -514;
    const ERESTART_RESTARTBLOCK: i64 = -516;

    impl Registers {
        pub fn pc(&self) -> u64 {
            self.0.rip
        }

        pub fn in_dwarf_order(&self) -> Vec<u64> {
            let it = &self.0;
            vec![
                it.rax, it.rdx, it.rcx, it.rbx, it.rsi, it.rdi, it.rbp, it.rsp, it.r8, it.r9,
                it.r10, it.r11, it.r12, it.r13, it.r14, it.r15, it.rip,
            ]
        }

        /// Takes back an `EINTR` that the stop has caused. A signal's handler still causes one.
        pub fn repeat_call(&mut self, _: Pid, _was_in: Option<(c_long, u64)>) {
            if self.0.rax as i64 == -i64::from(libc::EINTR) && can_be_repeated(self.0.orig_rax as _)
            {
                self.0.rax = ERESTARTNOHAND as u64;
            }
        }

        pub fn wait(&self, _: Pid) -> Option<Wait> {
            let (number, result) = (self.0.orig_rax as c_long, self.0.rax as i64);
            let restarts = matches!(result, ERESTARTNOHAND..=ERESTARTSYS | ERESTART_RESTARTBLOCK);
            (number >= 0 && restarts).then_some(Wait { number, second_argument: self.0.rsi })
        }

        /// The registers for the detour, its stack pointer, and the address to go back to.
        pub fn for_detour(&self, thread: Pid, entry: u64) -> Option<(Registers, u64, u64)> {
            let (mut new, mut back) = (self.0, self.0.rip);
            if self.wait(thread).is_some() {
                back -= SYSCALL_BYTES;
                new.rax = match self.0.rax as i64 {
                    ERESTART_RESTARTBLOCK => libc::SYS_restart_syscall as u64,
                    _ => self.0.orig_rax,
                };
            }
            (new.rip, new.orig_rax) = (entry, u64::MAX);
            new.rsp = new.rsp.checked_sub(RED_ZONE + 16)?;
            Some((Registers(new), new.rsp, back))
        }

        /// At a system call: its number, and its fifth and sixth arguments.
        pub fn call(&self) -> (c_long, u64, u64) {
            (self.0.orig_rax as c_long, self.0.r8, self.0.r9)
        }
    }
}

#[cfg(target_arch = "aarch64")]
mod this {
    use super::*;
    use crate::attach::images;

    /// DWARF's numbers.
    pub const STACK_POINTER: usize = 31;
    /// A return address may be signed in the bits above.
    pub const CODE_ADDRESS_MASK: u64 = (1 << 48) - 1;

    fn is_svc(thread: Pid, address: u64) -> bool {
        images::read(thread, address, 4) == 0xd400_0001_u32.to_le_bytes()
    }

    impl Registers {
        pub fn pc(&self) -> u64 {
            self.0.pc
        }

        pub fn in_dwarf_order(&self) -> Vec<u64> {
            [&self.0.regs[..], &[self.0.sp]].concat()
        }

        /// Takes back an `EINTR` that the stop has caused. The result has replaced the first
        /// argument, so that comes from the look before the stop.
        pub fn repeat_call(&mut self, thread: Pid, was_in: Option<(c_long, u64)>) {
            if let Some((number, first_argument)) = was_in
                && (self.0.regs[8], self.0.regs[0]) == (number as u64, -libc::EINTR as u64)
                && can_be_repeated(number)
                && is_svc(thread, self.0.pc.wrapping_sub(4))
            {
                (self.0.regs[0], self.0.pc) = (first_argument, self.0.pc - 4);
            }
        }

        /// The kernel has already set the thread back to the call.
        pub fn wait(&self, thread: Pid) -> Option<Wait> {
            let wait = Wait { number: self.0.regs[8] as c_long, second_argument: self.0.regs[1] };
            is_svc(thread, self.0.pc).then_some(wait)
        }

        /// The registers for the detour, its stack pointer, and the address to go back to.
        pub fn for_detour(&self, thread: Pid, entry: u64) -> Option<(Registers, u64, u64)> {
            if !is_svc(thread, self.0.pc) && !is_svc(thread, self.0.pc.wrapping_sub(4)) {
                return None;
            }
            let new =
                libc::user_regs_struct { pc: entry, sp: self.0.sp.checked_sub(16)?, ..self.0 };
            Some((Registers(new), new.sp, self.0.pc))
        }

        /// At a system call: its number, and its fifth and sixth arguments.
        pub fn call(&self) -> (c_long, u64, u64) {
            (self.0.regs[8] as c_long, self.0.regs[4], self.0.regs[5])
        }
    }
}
