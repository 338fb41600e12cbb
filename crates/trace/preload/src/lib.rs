//! The library that objrt-trace preloads, or has a running program open. It watches the program through the runtime's public API, and
//! reports to the session.
//!
//! In a started program it keeps no descriptors. It leaves `errno` as it found it. It sends messages only to read a
//! thrown exception, to make a string for `--return`, and to prepare a Foundation for `--zombies`.
//!
//! A signal handler may send a message, so a traced call never uses `malloc`, and takes a lock only
//! with signals blocked.

mod attached;
mod backtrace;
mod call;
mod counting;
mod events;
mod exceptions;
mod handlers;
mod heap;
mod hooks;
mod index;
mod lifetime;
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
