//! The store on a real PostgreSQL. `cargo xtask test --only database` starts one and runs these.

mod leases;
mod opening;
mod relay;
mod support;
