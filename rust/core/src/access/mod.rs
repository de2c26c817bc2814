//! Who may see and touch which inventory. The server believes nothing that a player says.

mod agent;
mod checks;
mod execute;
mod preview;
mod reach;
mod request;
mod sharing;

pub use agent::{Agent, AgentEvent, AgentHost, PeerId};
pub use preview::{Aim, Preview};
pub use reach::{Distance, Reach};
pub use request::{Outcome, Request, RequestNumber};
pub(crate) use sharing::Sharing;
pub use sharing::{Sight, Visibility};
