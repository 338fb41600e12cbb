//! An Objective-C runtime for Linux.
