//! Flags that hot paths read, and that most programs never set.

/// Declares a static among the initialized data, although it starts as zero.
///
/// Every page of `.bss` that nothing has written is the kernel's one page of zeros. AMD's
/// first-level cache holds a line under one virtual address at a time, so two flags at the same
/// offset in such pages evict each other at every read.
macro_rules! read_mostly {
    ($item:item) => {
        // SAFETY: the section holds ordinary writable data.
        #[unsafe(link_section = ".data.objrt.read_mostly")]
        $item
    };
}
pub(crate) use read_mostly;
