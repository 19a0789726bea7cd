//! A connection to the one address that the user gave.

use std::fmt::{self, Display};
use std::io::{self, Write};
use std::net::{Shutdown, SocketAddr, TcpStream, ToSocketAddrs};
use std::time::{Duration, Instant};

use super::CLOSED;
use super::lines::{Life, Started};
use crate::SystemError;

const CONNECT_LIMIT: Duration = Duration::from_secs(10);
/// A service that refuses may be starting again after a crash, so it is tried for this long.
const RETRY_LIMIT: Duration = Duration::from_secs(2);
const RETRY_PAUSE: Duration = Duration::from_millis(50);

#[derive(Clone, Debug)]
pub struct Service {
    name: String,
    /// Looked up once, so that a whole run talks to the same host.
    addresses: Vec<SocketAddr>,
}

impl Service {
    pub fn new(name: &str) -> Result<Self, SystemError> {
        let addresses = name.to_socket_addrs().map_err(|error| {
            SystemError::new(format!("{name:?} is no address: {error}"), "give HOST:PORT, as in 127.0.0.1:2525")
        })?;
        Ok(Self { name: name.to_owned(), addresses: addresses.collect() })
    }

    pub fn connect(&self) -> Result<Started, SystemError> {
        let since = Instant::now();
        loop {
            match self.attempt() {
                Ok(started) => return Ok(started),
                Err(_) if since.elapsed() < RETRY_LIMIT => std::thread::sleep(RETRY_PAUSE),
                Err(error) => {
                    let cause = format!("cannot connect to {}: {error}", self.name);
                    return Err(SystemError::new(cause, "check the address, and that the service is running"));
                }
            }
        }
    }

    fn attempt(&self) -> io::Result<Started> {
        let mut stream = Err(io::ErrorKind::AddrNotAvailable.into());
        for address in &self.addresses {
            stream = stream.or_else(|_| TcpStream::connect_timeout(address, CONNECT_LIMIT));
        }
        let stream = stream?;
        stream.set_nodelay(true)?;
        stream.set_write_timeout(Some(CONNECT_LIMIT))?;
        Ok((Box::new(Connection(stream.try_clone()?)), Box::new(stream)))
    }
}

impl Display for Service {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the service at {}", self.name)
    }
}

struct Connection(TcpStream);

impl Write for Connection {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

impl Life for Connection {
    fn ending(&mut self) -> String {
        CLOSED.to_owned()
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        // This also wakes the thread that reads it.
        let _ = self.0.shutdown(Shutdown::Both);
    }
}
