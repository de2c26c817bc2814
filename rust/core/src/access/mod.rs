//! Who may see and touch which inventory. The server believes nothing that a player says.

mod activity;
mod agent;
mod agent_host;
mod answer;
mod checks;
mod crafting;
mod drop_plan;
mod execute;
mod history;
mod prediction;
mod preview;
mod reach;
pub mod request;
mod save_link;
mod search;
mod sharing;
mod shopping;
mod timing;
mod trade;
mod views;

pub(crate) use activity::Timers;
pub use agent::{Agent, PeerId};
pub use agent_host::{AgentEvent, AgentHost};
pub use answer::{Answer, Details, Outcome, RequestNumber};
pub use drop_plan::{DropKind, DropPlan, DropPlanner};
pub(crate) use execute::{Halt, Ticket};
pub(crate) use history::NewItems;
pub use preview::{Aim, Preview};
pub use reach::{Distance, Reach};
pub use request::Request;
pub(crate) use save_link::SaveLink;
pub use save_link::{
    LoadoutListener, LoadoutPart, LoadoutProgress, LoanId, SaveChannel, SaveListener, SaveUpdate,
};
pub(crate) use sharing::Audience;
pub use sharing::{Sight, Visibility};
pub use trade::{TradeEvent, TradeStatus, TradeView, Trader, TraderHost};
