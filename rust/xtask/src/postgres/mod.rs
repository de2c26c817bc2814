//! A throwaway PostgreSQL, for the tests, the benchmarks and the demo.

mod access;
mod account;
mod certificate;
mod cluster;
mod programs;

use std::io;
use std::sync::{Mutex, PoisonError};

pub use self::access::ClusterAccess;
pub use self::cluster::Cluster;
use crate::error::Result;

/// One cluster for all the jobs of a run, which the first to need it starts.
#[derive(Default)]
pub struct SharedCluster(Mutex<Option<Cluster>>);

impl SharedCluster {
    pub fn access(&self) -> Result<ClusterAccess> {
        let mut shared = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let cluster = match &mut *shared {
            Some(cluster) => cluster,
            None => shared.insert(Cluster::create()?),
        };
        Ok(cluster.access().clone())
    }
}

/// `cargo xtask postgres`.
pub fn serve() -> Result<()> {
    let cluster = Cluster::create()?;
    for (name, value) in cluster.access().variables() {
        println!("export {name}='{}'", value.replace('\'', r"'\''"));
    }
    eprintln!("PostgreSQL is running. Press Ctrl+C, or end the input, to stop and erase it.");
    // An input that cannot be read has ended too.
    let _ = io::copy(&mut io::stdin(), &mut io::sink());
    Ok(())
}
