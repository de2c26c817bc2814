//! Child processes that have a deadline and never outlive their handle.

use std::fmt;
use std::io::{self, BufRead, BufReader, PipeReader};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::{Duration, Instant};

use wait_timeout::ChildExt;

use crate::error::{Result, TaskError};

/// For builds and downloads, which are slow on a small machine.
pub const LONG_TIMEOUT: Duration = Duration::from_secs(60 * 60);

/// An error in a loop can fill the memory long before a timeout.
const MAX_LINES: usize = 200_000;
const LAST_OUTPUT_TIMEOUT: Duration = Duration::from_secs(5);

#[derive(Clone, Copy, Debug)]
pub enum Exit {
    Ended(ExitStatus),
    TimedOut,
}

impl Exit {
    pub fn is_success(self) -> bool {
        matches!(self, Self::Ended(status) if status.success())
    }
}

impl fmt::Display for Exit {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Ended(status) => write!(formatter, "ended with {status}"),
            Self::TimedOut => write!(formatter, "timed out"),
        }
    }
}

/// How a process ended, and the lines that had not been read by then.
pub struct ProcessOutput {
    pub exit: Exit,
    pub lines: Vec<String>,
}

pub struct Process {
    program: String,
    child: Child,
    lines: Receiver<String>,
}

impl Process {
    /// Starts a process with stdout and stderr in one pipe, so that their order is kept.
    pub fn capture(mut command: Command) -> Result<Self> {
        let connect = |command: &mut Command| {
            let (reader, writer) = io::pipe()?;
            command.stdout(writer.try_clone()?).stderr(writer);
            Ok(reader)
        };
        let reader = connect(&mut command).map_err(|source| cannot_run(&command, source))?;
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || forward_lines(reader, &sender));
        Self::start(command, lines)
    }

    /// Starts a process whose output the user sees. It goes to stderr, as stdout is for results.
    pub fn show(mut command: Command) -> Result<Self> {
        command.stdout(io::stderr());
        Self::start(command, mpsc::channel().1)
    }

    fn start(mut command: Command, lines: Receiver<String>) -> Result<Self> {
        let child = command.stdin(Stdio::null()).spawn();
        let child = child.map_err(|source| cannot_run(&command, source))?;
        Ok(Self {
            program: program_of(&command),
            child,
            lines,
        })
    }

    /// `None` once the output has ended or the deadline has passed.
    pub fn next_line(&self, deadline: Instant) -> Option<String> {
        self.lines
            .recv_timeout(deadline.checked_duration_since(Instant::now())?)
            .ok()
    }

    /// A line that has come already.
    pub fn waiting_line(&self) -> Option<String> {
        self.lines.try_recv().ok()
    }

    /// Stops or continues all its threads, as a pause of its virtual machine would.
    #[cfg(unix)]
    pub fn set_frozen(&self, is_frozen: bool) -> Result<()> {
        use rustix::process::{Pid, Signal, kill_process};

        let signal = if is_frozen {
            Signal::STOP
        } else {
            Signal::CONT
        };
        kill_process(Pid::from_child(&self.child), signal).map_err(|error| TaskError::Run {
            program: self.program.clone(),
            source: error.into(),
        })
    }

    pub fn kill(&mut self) {
        // These fail only if the process is gone already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }

    /// Waits for the process to end, and kills it at the deadline.
    pub fn finish(mut self, deadline: Instant) -> Result<ProcessOutput> {
        let patience = deadline.saturating_duration_since(Instant::now());
        let status = self
            .child
            .wait_timeout(patience)
            .map_err(|source| TaskError::Run {
                program: self.program.clone(),
                source,
            })?;
        let exit = status.map_or(Exit::TimedOut, Exit::Ended);
        self.kill();
        // A grandchild may hold the pipe open, so its end is not awaited for ever.
        let deadline = Instant::now() + LAST_OUTPUT_TIMEOUT;
        let lines = std::iter::from_fn(|| self.next_line(deadline)).collect();
        Ok(ProcessOutput { exit, lines })
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}

/// Runs a command to its end, and returns its output however it ended.
pub fn output(command: Command, timeout: Duration) -> Result<ProcessOutput> {
    Process::capture(command)?.finish(Instant::now() + timeout)
}

/// Runs a command that must succeed. Its output is part of the error if it does not.
pub fn run_quietly(command: Command) -> Result<Vec<String>> {
    let program = program_of(&command);
    let ProcessOutput { exit, mut lines } = output(command, LONG_TIMEOUT)?;
    if exit.is_success() {
        return Ok(lines);
    }
    lines.push(format!("{program} {exit}"));
    Err(TaskError::Problems(vec![lines.join("\n")]))
}

/// Runs a command that must succeed, in the user's sight.
pub fn run_visibly(command: Command) -> Result<()> {
    let program = program_of(&command);
    let exit = Process::show(command)?
        .finish(Instant::now() + LONG_TIMEOUT)?
        .exit;
    if exit.is_success() {
        Ok(())
    } else {
        Err(TaskError::Exited { program, exit })
    }
}

fn forward_lines(reader: PipeReader, sender: &Sender<String>) {
    for (count, bytes) in BufReader::new(reader)
        .split(b'\n')
        .map_while(Result::ok)
        .enumerate()
    {
        if count == MAX_LINES {
            let _ = sender.send(format!("ERROR: the log is over {MAX_LINES} lines long"));
            return;
        }
        if sender
            .send(without_colours(String::from_utf8_lossy(&bytes).trim_end()))
            .is_err()
        {
            return;
        }
    }
}

fn without_colours(line: &str) -> String {
    anstream::adapter::strip_str(line).to_string()
}

fn program_of(command: &Command) -> String {
    command.get_program().to_string_lossy().into()
}

fn cannot_run(command: &Command, source: io::Error) -> TaskError {
    TaskError::Run {
        program: program_of(command),
        source,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn colours_do_not_hide_an_error() {
        assert_eq!(
            without_colours("\x1b[1;31mERROR:\x1b[0;91m jammed\x1b[0m"),
            "ERROR: jammed"
        );
        assert_eq!(without_colours("\x1b[90m\tat: f"), "\tat: f");
    }
}
