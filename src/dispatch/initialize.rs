//! `+initialize`: once for each class, superclass first, before its first message.
//!
//! The thread that runs it may message the class meanwhile; any other waits, holding no lock. A
//! subclass that finishes inside its superclass's `+initialize` does not count as initialized until that ends too,
//! so no other thread gets in by way of the subclass. Where threads would wait for each other in a
//! circle, the last goes on at once, as it would if one thread were running all those methods.

use super::{find_method, send};
use crate::abi::{Class, ClassFlags};
use crate::selector::known;
use crate::sys::futex::Event;
use crate::sys::{HASHER, KeptErrno, Lock, Map, Thread};

struct Attempt {
    thread: &'static Thread,
    has_returned: bool,
    /// The class that the thread is waiting for meanwhile.
    awaits: Option<Class>,
}

static ATTEMPTS: Lock<Map<Class, Attempt>> = Lock::new(Map::with_hasher(HASHER));
static FINISHED: Event = Event::new();

fn is_initialized(class: Class) -> bool {
    class.is(ClassFlags::INITIALIZED)
}

#[inline]
pub fn initialize(class: Class) {
    if !is_initialized(class) {
        initialize_ancestry(class.non_meta());
    }
}

#[cold]
fn initialize_ancestry(class: Class) {
    let _errno = KeptErrno::new();
    let pending: Vec<Class> = class.ancestry().take_while(|&c| !is_initialized(c)).collect();
    for &class in pending.iter().rev() {
        // A duplicate shares its original's metaclass, and so its `+initialize`.
        let original = class.metaclass().non_meta();
        if original != class {
            initialize(original);
        }
        let Some(_turn) = Turn::take(class) else { continue };
        let is_own = original == class && !class.is(ClassFlags::HIDDEN);
        if is_own && find_method(class.current_metaclass(), known::INITIALIZE).is_some() {
            // SAFETY: `+initialize` takes no arguments and returns nothing.
            unsafe { send::<()>(class.into(), known::INITIALIZE, ()) };
        }
    }
}

pub fn has_begun_initializing(class: Class) -> bool {
    ATTEMPTS.lock().contains_key(&class) || is_initialized(class)
}

fn note_wait(attempts: &mut Map<Class, Attempt>, thread: &Thread, class: Option<Class>) {
    attempts.values_mut().filter(|it| it.thread == thread).for_each(|it| it.awaits = class);
}

/// Whether `class` cannot be finished before `thread` goes on.
fn waits_for(attempts: &Map<Class, Attempt>, class: Class, thread: &Thread) -> bool {
    let running = |class: Class| {
        class.ancestry().find_map(|c| attempts.get(&c).filter(|it| !it.has_returned))
    };
    std::iter::successors(running(class), |attempt| running(attempt.awaits?))
        .take(attempts.len())
        .any(|attempt| attempt.thread == thread)
}

/// For a class that is being disposed of, which may still be waiting for its superclass.
pub fn forget_attempt(class: Class) {
    ATTEMPTS.lock().remove(&class);
}

/// The right to send `+initialize`. Dropping it finishes the class, even if the method threw.
struct Turn(Class);

impl Turn {
    /// Gives a turn only to the first caller. A later one waits for another thread's attempt,
    /// unless that would deadlock or a fork has lost the thread.
    fn take(class: Class) -> Option<Turn> {
        let thread = Thread::current();
        let mut attempts = ATTEMPTS.lock();
        match attempts.get(&class) {
            _ if is_initialized(class) => None,
            None => {
                let attempt = Attempt { thread, has_returned: false, awaits: None };
                attempts.insert(class, attempt);
                Some(Turn(class))
            }
            Some(attempt) if attempt.thread == thread => None,
            // That thread does not exist in this child process, so its attempt will never end.
            Some(attempt) if attempt.thread.was_lost_in_fork() => {
                drop(attempts);
                drop(Turn(class));
                None
            }
            Some(_) if waits_for(&attempts, class, thread) => None,
            Some(_) => {
                note_wait(&mut attempts, thread, Some(class));
                drop(attempts);
                FINISHED.wait_until(|| is_initialized(class));
                note_wait(&mut ATTEMPTS.lock(), thread, None);
                None
            }
        }
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        let mut attempts = ATTEMPTS.lock();
        attempts.entry(self.0).and_modify(|attempt| attempt.has_returned = true);
        let is_ready = |class: &Class, attempt: &mut Attempt| {
            let original = Some(class.metaclass().non_meta()).filter(|original| original != class);
            attempt.has_returned
                && class.superclass().into_iter().chain(original).all(is_initialized)
        };
        while let Some((class, _)) = { attempts.extract_if(is_ready).next() } {
            class.metaclass().set(ClassFlags::INITIALIZED);
            class.set(ClassFlags::INITIALIZED);
        }
        drop(attempts);
        FINISHED.signal();
    }
}
