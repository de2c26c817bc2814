//! A loopback relay before the database, which cuts connections in the middle of a commit.
//!
//! It has to tell a commit from other requests, so its clients do without TLS.

use std::collections::VecDeque;
use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, Shutdown, TcpListener, TcpStream};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use super::tally;
use crate::error::{At, Result};

/// Every save has this, and only a commit sends one to the database.
const SIGN_OF_A_SAVE: &[u8] = b"items:";
/// The message with which a client of PostgreSQL ends a request.
const SYNC: &[u8] = b"S\0\0\0\x04";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CommitCut {
    /// The database never hears of the commit.
    BeforeRequest,
    /// The database carries it out, and its answer is lost.
    BeforeAnswer,
    /// The client is cut off at once, and its commit arrives this much later.
    DelayingRequest(Duration),
}

impl CommitCut {
    pub fn name(self) -> &'static str {
        match self {
            Self::BeforeRequest => tally::LOST_REQUESTS,
            Self::BeforeAnswer => tally::LOST_ANSWERS,
            Self::DelayingRequest(_) => tally::LATE_REQUESTS,
        }
    }
}

#[derive(Default)]
struct CutPlan {
    due: VecDeque<CommitCut>,
    made: Vec<CommitCut>,
    is_over: bool,
}

#[derive(Clone, Default)]
struct SharedCutPlan(Arc<Mutex<CutPlan>>);

impl SharedCutPlan {
    fn lock(&self) -> MutexGuard<'_, CutPlan> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub struct CuttingRelay {
    port: u16,
    plan: SharedCutPlan,
}

impl CuttingRelay {
    pub fn start(database_port: u16) -> Result<Self> {
        let listen = || {
            let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
            io::Result::Ok((listener.local_addr()?.port(), listener))
        };
        let (port, listener) = listen().at("the relay's port".as_ref())?;
        let plan = SharedCutPlan::default();
        let shared = plan.clone();
        thread::spawn(move || {
            let clients = listener.incoming().flatten();
            for client in clients.take_while(|_| !shared.lock().is_over) {
                let plan = shared.clone();
                // An error closes the client's connection, which is how it would learn of it anyway.
                thread::spawn(move || serve(&client, database_port, &plan));
            }
        });
        Ok(Self { port, plan })
    }

    pub fn port(&self) -> u16 {
        self.port
    }

    /// Has the next commits cut, whichever clients send them.
    pub fn cut_next(&self, commits: usize, cut: CommitCut) {
        (self.plan.lock().due).extend(std::iter::repeat_n(cut, commits));
    }

    pub fn spare_the_rest(&self) {
        self.plan.lock().due.clear();
    }

    pub fn take_cuts_made(&self) -> Vec<CommitCut> {
        std::mem::take(&mut self.plan.lock().made)
    }
}

impl Drop for CuttingRelay {
    fn drop(&mut self) {
        self.plan.lock().is_over = true;
        // Wakes the thread that listens.
        let _ = TcpStream::connect((Ipv4Addr::LOCALHOST, self.port));
    }
}

fn serve(client: &TcpStream, database_port: u16, plan: &SharedCutPlan) -> io::Result<()> {
    let database = &TcpStream::connect((Ipv4Addr::LOCALHOST, database_port))?;
    client.set_nodelay(true)?;
    database.set_nodelay(true)?;
    thread::scope(|scope| {
        scope.spawn(|| {
            let _ = io::copy(&mut &*database, &mut &*client);
            client.shutdown(Shutdown::Both)
        });
        let _ = forward_requests(client, database, plan);
        // The database still carries out what it has been sent, and then closes its side.
        database.shutdown(Shutdown::Write)
    })
}

fn forward_requests(
    client: &TcpStream,
    mut database: &TcpStream,
    plan: &SharedCutPlan,
) -> io::Result<()> {
    loop {
        let mut request = Vec::new();
        read_more(client, &mut request)?;
        let is_commit = (request.windows(SIGN_OF_A_SAVE.len())).any(|it| it == SIGN_OF_A_SAVE);
        let Some(cut) = is_commit.then(|| plan.lock().due.pop_front()).flatten() else {
            database.write_all(&request)?;
            continue;
        };
        while !request.ends_with(SYNC) {
            read_more(client, &mut request)?;
        }
        // Closed first, so that no answer can slip through.
        client.shutdown(Shutdown::Both)?;
        if let CommitCut::DelayingRequest(delay) = cut {
            thread::sleep(delay);
        }
        if cut != CommitCut::BeforeRequest {
            database.write_all(&request)?;
        }
        plan.lock().made.push(cut);
        return Ok(());
    }
}

fn read_more(mut client: &TcpStream, request: &mut Vec<u8>) -> io::Result<()> {
    let mut buffer = [0; 16 * 1024];
    match client.read(&mut buffer)? {
        0 => Err(io::ErrorKind::UnexpectedEof.into()),
        count => request.write_all(&buffer[..count]),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_commit_is_cut_and_it_arrives_unless_it_is_cut_before() {
        let database = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
        let relay = CuttingRelay::start(database.local_addr().unwrap().port()).unwrap();
        let commit = [b"(items: [])", SYNC].concat();
        for (cut, arrives) in [
            (CommitCut::BeforeRequest, false),
            (CommitCut::BeforeAnswer, true),
            (CommitCut::DelayingRequest(Duration::from_millis(5)), true),
        ] {
            relay.cut_next(1, cut);
            let mut client = TcpStream::connect((Ipv4Addr::LOCALHOST, relay.port())).unwrap();
            let mut server = database.accept().unwrap().0;
            client.write_all(b"ping").unwrap();
            server.read_exact(&mut [0; 4]).unwrap();

            client.write_all(&commit).unwrap();
            let mut received = Vec::new();
            server.read_to_end(&mut received).unwrap();
            assert_eq!(received, if arrives { &commit[..] } else { &[] });
            assert_eq!(client.read(&mut [0]).unwrap(), 0);
            assert_eq!(relay.take_cuts_made(), [cut]);
        }
    }
}
