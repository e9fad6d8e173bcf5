//! What routes and tables share: prepared tiles, and a search over them that starts from nothing
//! and takes time only for the tiles that it reaches.

mod compass;
mod flood;
mod seen;
mod surface;

pub(crate) use compass::Compass;
pub(crate) use flood::{Flood, Guide, Halt};
pub(crate) use seen::Seen;
pub(crate) use surface::{Place, Slot, Surface};
