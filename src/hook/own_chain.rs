//! Finds the receiver's own hooks, for a call that has come to a site.

use super::chain::Chain;
use super::site::Site;
use crate::abi::Object;
use crate::memory::SideData;
use crate::sys::hazard::Published;

/// For a site that has object hooks, which no `super` send meets. The receiver may have been given
/// another class since the send began.
#[inline(always)]
pub fn own_chain<'a>(site: &'static Site, receiver: &'a Object) -> Option<&'a Published<Chain>> {
    if receiver.is_tagged() {
        return None;
    }
    SideData::find(receiver)?.hooks.chain(site.layer.selector())
}
