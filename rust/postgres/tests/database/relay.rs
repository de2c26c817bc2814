//! A connection to the test's database that breaks at a chosen request.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

use crate::support::*;

/// What has been held back: the way to the database, and the request.
type Withheld = Arc<Mutex<Option<(TcpStream, Vec<u8>)>>>;

pub struct Relay {
    pub database: TestDatabase,
    withheld: Withheld,
}

impl Relay {
    /// Cuts the client off at the first request that has `marker`, and holds that request back.
    pub fn start(to: &TestDatabase, marker: &'static str) -> Self {
        let target =
            to.0.split(['@', '/'])
                .nth(3)
                .unwrap()
                .replace("localhost", "127.0.0.1");
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address =
            to.0.replace("localhost", "127.0.0.1")
                .replace(&target, &listener.local_addr().unwrap().to_string());
        let withheld = Withheld::default();
        let shared = withheld.clone();
        thread::spawn(move || {
            for (number, client) in listener.incoming().map_while(Result::ok).enumerate() {
                let (server, withheld) = (TcpStream::connect(&target).unwrap(), shared.clone());
                thread::spawn(move || {
                    carry(
                        client,
                        server,
                        Some(marker).filter(|_| number == 0),
                        &withheld,
                    )
                });
            }
        });
        Self {
            database: TestDatabase(address),
            withheld,
        }
    }

    /// Lets the request arrive, and returns when the database has dealt with it. Its answer is lost.
    pub fn deliver(&self, database: &TestDatabase) {
        let (mut server, request) = until(|| self.withheld.lock().unwrap().take());
        server.write_all(&request).unwrap();
        server.shutdown(Shutdown::Write).unwrap();
        let port = server.local_addr().unwrap().port();
        let is_there = format!("SELECT count(*) FROM pg_stat_activity WHERE client_port = {port}");
        until(|| (database.sql(&is_there) == "0").then_some(()));
    }
}

fn carry(
    mut client: TcpStream,
    mut server: TcpStream,
    marker: Option<&str>,
    withheld: &Withheld,
) -> io::Result<()> {
    let (mut answers, mut listener) = (server.try_clone()?, client.try_clone()?);
    thread::spawn(move || io::copy(&mut answers, &mut listener));
    let mut buffer = [0; 65_536];
    loop {
        let count = client.read(&mut buffer)?;
        let request = &buffer[..count];
        if count == 0 {
            return server.shutdown(Shutdown::Both);
        }
        if marker.is_some_and(|it| String::from_utf8_lossy(request).contains(it)) {
            *withheld.lock().unwrap() = Some((server, request.to_vec()));
            return client.shutdown(Shutdown::Both);
        }
        server.write_all(request)?;
    }
}
