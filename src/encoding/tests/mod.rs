//! Expected sizes and encodings are the output of clang 19 and GCC 12.

mod generated;
mod methods;
mod types;
