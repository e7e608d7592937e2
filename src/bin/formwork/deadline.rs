//! The page's time limit for a check, on the command line.

use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::Duration;

use formwork::check::LIMIT_SECONDS;

/// Ends the program if a file takes too long. Nothing less stops a validator that is under way.
pub struct Deadline(Sender<String>);

impl Deadline {
    pub fn new() -> Self {
        let (sender, names) = mpsc::channel::<String>();
        std::thread::spawn(move || {
            let mut current = names.recv().unwrap_or_default();
            loop {
                match names.recv_timeout(Duration::from_secs(LIMIT_SECONDS.into())) {
                    Ok(next) => current = next,
                    Err(RecvTimeoutError::Disconnected) => return,
                    Err(RecvTimeoutError::Timeout) => {
                        eprintln!(
                            "formwork: {}: the check took more than {LIMIT_SECONDS} seconds, which is the limit",
                            current.escape_debug()
                        );
                        std::process::exit(2);
                    }
                }
            }
        });
        Self(sender)
    }

    pub fn start(&self, name: &str) {
        _ = self.0.send(name.into());
    }
}
