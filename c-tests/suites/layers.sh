# Each module of src/ uses only those before it in src/lib.rs, and `seam`.
layers() { $CARGO run --locked -q -p objrt-layers -- "$1"; }

# A crate of three layers, whose middle one has this code.
layers_of_sample() {
    mkdir -p "$out/layers/middle"
    echo 'mod low; mod middle; mod high; mod seam;' >"$out/layers/lib.rs"
    echo "$1" >"$out/layers/middle/part.rs"
    layers "$out/layers"
}

layers_refuse() {
    local report
    ! report=$(layers_of_sample "$1") && [[ $report == *"part.rs: \`middle\` may not use"* ]]
}

check "layers: src" layers src
check "layers: earlier modules and the seam are allowed" layers_of_sample \
    'use crate::{low::{high, b}, seam}; use super::high; /* crate::high */ pub(crate) fn f() {}'
for code in 'use crate::high::f;' 'use crate::{low::{a, b}, high};' 'use crate::*;' \
    'macro_rules! m { () => { $crate::high::f() } }' 'use crate as root;' \
    'use super::super::high;' 'mod inner { use super::{super::super::high}; }'; do
    check "layers: refuses $code" layers_refuse "$code"
done
