//! The library that objrt-trace preloads. It watches the program through the runtime's public API, and
//! reports to the session.
//!
//! It keeps no descriptors, and leaves `errno` as it found it. It sends messages only to read a
//! thrown exception, to make a string for `--return`, and to prepare a Foundation for `--zombies`.
//!
//! A signal handler may send a message, so a traced call never uses `malloc`, and takes a lock only
//! with signals blocked.

mod backtrace;
mod call;
mod counting;
mod events;
mod exceptions;
mod handlers;
mod heap;
mod hooks;
mod index;
mod listing;
mod objects;
mod probe;
mod python;
mod replace;
mod runtime;
mod selection;
mod signals;
mod startup;
mod tables;
mod thread;
mod thread_word;
mod zombies;
