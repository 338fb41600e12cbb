# The structure of src/ and python/src/. tools/layers/src/ has a file for each check, which states its rule.

# layers DIRECTORY [CHECK...]
layers() { $CARGO run --locked -q -p objrt-layers -- "$@"; }

# layers_of_sample CHECK [FILE CODE]...: checks a new crate that has these files.
layers_of_sample() {
    local rule=$1 sample=$out/layers
    shift
    rm -rf "$sample" && mkdir -p "$sample" || return
    echo 'mod low; mod middle; mod high; mod seam;' >"$sample/lib.rs"
    while (($#)); do
        mkdir -p "$(dirname "$sample/$1")" && echo "$2" >"$sample/$1" || return
        shift 2
    done
    layers "$sample" "$rule"
}

# layers_refuse MESSAGE CHECK [FILE CODE]...: the check fails, and its report has the message.
layers_refuse() {
    local report
    report=$(layers_of_sample "${@:2}") && return 1
    echo "$report"
    [[ $report == *"$1"* ]]
}

for rule in order seam circles handles; do
    check "layers: src: $rule" layers src $rule
done

check "layers: python/src: order" layers python/src order

check "layers: earlier modules and the seam are allowed" layers_of_sample order middle/part.rs \
    'use crate::{low::{high, b}, seam}; use super::high; /* crate::high */ pub(crate) fn f() {}'
for code in 'use crate::high::f;' 'use crate::{low::{a, b}, high};' 'use crate::*;' \
    'macro_rules! m { () => { $crate::high::f() } }' 'use crate as root;' \
    'use super::super::high;' 'mod inner { use super::{super::super::high}; }'; do
    check "layers: refuses $code" \
        layers_refuse "part.rs: \`middle\` may not use" order middle/part.rs "$code"
done

# `a` is both a private module and a function.
seam_sample=(high/mod.rs 'mod a; pub mod part; pub use a::{a, inner};' high/a.rs 'pub mod inner {}')
ten_names='pub use crate::high::{a, b, c, d, e, part::{f, g, h, i}}; pub use crate::low::j;'
check "layers: the seam may have ten names" \
    layers_of_sample seam "${seam_sample[@]}" seam.rs "$ten_names"
check "layers: the seam may not have eleven names" layers_refuse 're-exports 11 names' \
    seam "${seam_sample[@]}" seam.rs "$ten_names pub(crate) use crate::low::k;"
check "layers: the seam may not have a glob" layers_refuse 'the glob `high::*`' \
    seam seam.rs 'pub use crate::high::{a, *};'
for code in 'pub use crate::high;' 'pub use crate::high::part as other;' 'pub mod more {}' \
    'pub use crate::high::{self, a};' 'pub use crate::high::inner;'; do
    check "layers: the seam may not have $code" \
        layers_refuse 'the whole module' seam "${seam_sample[@]}" seam.rs "$code"
done

# layers_of_folder FOLDER CODE COMMAND...: `a` uses `b`, which uses `c`, which has this code.
layers_of_folder() {
    "${@:3}" circles \
        "$1/mod.rs" 'mod a; mod b; mod c; mod d; use crate::low::Low; pub use d::*;
            pub use a::{Named, Named as Renamed}; pub use self::b::*; fn in_root() { a::f() }' \
        "$1/a.rs" 'use super::b; pub struct Named;' \
        "$1/b.rs" 'use super::c::f; pub fn globbed() {} fn leaf() {} define!(Generated);' \
        "$1/c.rs" "$2" \
        "$1/d.rs" 'pub fn leaf() {}'
}
check "layers: files in a strict order are allowed" layers_of_folder memory \
    'use super::{Low, leaf}; use crate::low::a; /* super::a */ mod tests { use super::*; }' \
    layers_of_sample
check "layers: other folders may have circles" layers_of_folder low 'use super::a;' layers_of_sample
check "layers: refuses a circle in exception" \
    layers_of_folder exception 'use super::a;' layers_refuse 'a -> b -> c -> a'
for code in 'use super::a::Named;' 'use super::{d, Named};' 'use super::Renamed;' 'use super::*;' \
    'fn f() { crate::memory::a::f() }' 'use crate::{memory::Named};' 'use crate::memory;'; do
    check "layers: refuses a circle through $code" \
        layers_of_folder memory "$code" layers_refuse 'a -> b -> c -> a'
done
for code in 'use super::globbed;' 'fn f() { crate::memory::globbed() }' 'use super::Generated;'; do
    check "layers: refuses a circle through $code" \
        layers_of_folder memory "$code" layers_refuse ': b -> c -> b'
done
check "layers: refuses a circle through mod.rs" \
    layers_of_folder memory 'use super::in_root;' layers_refuse 'a -> b -> c -> mod -> a'

check "layers: opaque handles are allowed" layers_of_sample handles \
    low.rs 'pub struct Class(pub(crate) u8); impl Class { pub(crate) fn f() {} fn g() {} }
        pub struct Other(pub u8); impl Other { pub fn f() {} }' \
    high.rs 'enum Class {} impl Class { pub fn f() {} }' \
    capi/rust.rs 'impl Class { pub fn h() {} }' \
    loader/records.rs 'pub struct Method { pub name: u8 } impl Method { pub fn f() {} }' \
    encoding/mod.rs 'pub struct Property(pub u8);'
for handle in Object Text Class ClassRecord Sel SelectorRecord Method Ivar Property Protocol \
    Block Call Mutex Condition; do
    check "layers: $handle may not have a public field" \
        layers_refuse "\`$handle\` is opaque" handles low.rs "pub struct $handle(pub u8);"
done
for code in 'pub struct Ivar { a: u8, pub b: u8 }' 'impl Sel { pub const NONE: u8 = 0; }' \
    'impl crate::low::Text { pub const unsafe fn f() {} }' \
    'mod inner { impl Call { pub fn f() {} } }'; do
    check "layers: refuses $code" layers_refuse 'is opaque' handles capi/types.rs "$code"
done
check "layers: a loader may not add a public function to a handle" \
    layers_refuse 'function `f` is `pub`' handles loader/records.rs 'pub struct Method;' \
    loader/members.rs 'use crate::model::Method; impl Method { pub fn f() {} }'
