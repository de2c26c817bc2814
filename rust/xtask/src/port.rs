//! A loopback port for a program that is told its port before it starts.

use std::fs::File;
use std::net::{Ipv4Addr, TcpListener, UdpSocket};
use std::ops::Range;

use crate::error::{Result, TaskError};
use crate::files;

/// Below the ports that systems hand out, one of which any test could get before the program binds it.
const PORTS: Range<u16> = 24_600..24_700;

/// No other task is given this port until the value is dropped.
pub struct ReservedPort {
    number: u16,
    _lock: File,
}

impl ReservedPort {
    pub fn new() -> Result<Self> {
        for number in PORTS {
            if let Some(_lock) = files::try_lock(&files::shared_lock(&format!("port-{number}")))?
                && UdpSocket::bind((Ipv4Addr::LOCALHOST, number)).is_ok()
                && TcpListener::bind((Ipv4Addr::LOCALHOST, number)).is_ok()
            {
                return Ok(Self { number, _lock });
            }
        }
        Err(TaskError::NoPort(PORTS))
    }

    pub fn number(&self) -> u16 {
        self.number
    }

    pub fn argument(&self) -> String {
        format!("--port={}", self.number)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_port_that_is_reserved_or_bound_is_not_given_out() {
        let (first, second) = (ReservedPort::new().unwrap(), ReservedPort::new().unwrap());
        assert_ne!(first.number, second.number);

        let number = first.number;
        let _bound = UdpSocket::bind((Ipv4Addr::LOCALHOST, number)).unwrap();
        drop(first);
        assert_ne!(ReservedPort::new().unwrap().number, number);
    }
}
