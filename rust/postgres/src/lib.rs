//! Keeps a game in PostgreSQL, which many servers share.
//!
//! The rules of leases are the core's [`SharedStore`]. This crate carries its queries to the
//! database on a thread of its own, and repeats each until it is answered.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod address;
mod connection;
mod error;
mod migrations;
mod queries;
mod tls;
mod worker;

use ns_backpack_core::SharedStore;

pub use self::error::PostgresError;

/// Connects, makes or updates the tables, and takes a lease. It waits for all that.
///
/// A password that the address lacks is taken from `PGPASSWORD`. No error contains it.
pub fn open(address: &str) -> Result<SharedStore, PostgresError> {
    let address = address::DatabaseAddress::parse(address)?;
    Ok(SharedStore::new(worker::Postgres::start(address)?))
}
