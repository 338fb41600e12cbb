//! Finds the receiver's own hooks, for a call that has come to a site.

use super::chain::Chain;
use super::site::Site;
use crate::abi::Object;
use crate::memory::SideData;
use crate::sys::hazard::Published;

/// Nothing if the receiver's class is another, which has come to the site by inheritance or `super`.
#[inline(always)]
pub fn own_chain(site: &'static Site, receiver: Object) -> Option<&'static Published<Chain>> {
    if receiver.is_tagged() || receiver.class() != site.layer.class {
        return None;
    }
    SideData::find(receiver)?.hooks.chain(site.layer.selector())
}
