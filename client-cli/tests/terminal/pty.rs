//! The real program in a pseudo-terminal, and what its screen shows.

use nix::sys::signal::{Signal, kill};
use nix::sys::termios::LocalFlags;
use nix::unistd::Pid;
use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};
use race2048_shared::engine::Board;
use race2048_tests::PATIENCE;
use std::io::{Read, Write};
use std::path::Path;
use std::sync::{Arc, Condvar, Mutex};
use std::time::{Duration, Instant};
use tempfile::TempDir;

/// One person's computer: every copy started on it shares its folders.
pub struct Machine(pub TempDir);

impl Machine {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn command(&self, program: &Path, arguments: &str) -> CommandBuilder {
        let mut command = CommandBuilder::new(program);
        command.args(arguments.split_whitespace());
        command.env_clear();
        command.env("HOME", self.0.path());
        command.env("TERM", "xterm-256color");
        command.env("RACE2048_LISTEN", "127.0.0.1:0");
        command
    }

    pub fn game(&self, arguments: &str) -> CommandBuilder {
        self.command(Path::new(env!("CARGO_BIN_EXE_race2048")), arguments)
    }

    pub fn run(&self, arguments: &str) -> Pty {
        Pty::spawn(self.game(arguments))
    }
}

struct Output {
    parser: vt100::Parser,
    bytes: Vec<u8>,
    /// When each read came, and the bytes that there were by then.
    arrivals: Vec<(Instant, usize)>,
    ended: bool,
}

pub struct Pty {
    master: Box<dyn MasterPty + Send>,
    writer: Box<dyn Write + Send>,
    child: Box<dyn Child + Send + Sync>,
    output: Arc<(Mutex<Output>, Condvar)>,
}

impl Pty {
    pub fn spawn(command: CommandBuilder) -> Self {
        let pair = native_pty_system().openpty(PtySize::default()).unwrap();
        let child = pair.slave.spawn_command(command).unwrap();
        let mut reader = pair.master.try_clone_reader().unwrap();
        let parser = vt100::Parser::new(24.try_into().unwrap(), 80.try_into().unwrap(), 0);
        let output =
            Arc::new((Mutex::new(Output { parser, bytes: vec![], arrivals: vec![], ended: false }), Condvar::new()));
        let shared = output.clone();
        std::thread::spawn(move || {
            let mut buffer = vec![0; 1 << 16];
            loop {
                let length = reader.read(&mut buffer).unwrap_or(0);
                let (now, mut output) = (Instant::now(), shared.0.lock().unwrap());
                let total = output.bytes.len() + length;
                output.arrivals.push((now, total));
                output.parser.process(&buffer[..length]);
                output.bytes.extend(&buffer[..length]);
                output.ended = length == 0;
                shared.1.notify_all();
                if output.ended {
                    return;
                }
            }
        });
        Self { writer: pair.master.take_writer().unwrap(), master: pair.master, child, output }
    }

    pub fn keys(&mut self, keys: &str) -> &mut Self {
        self.writer.write_all(keys.as_bytes()).unwrap();
        self
    }

    fn wait_for<T>(&self, what: &str, mut found: impl FnMut(&Output) -> Option<T>) -> T {
        let mut result = None;
        let missing = |output: &mut Output| {
            result = found(output);
            result.is_none() && !output.ended
        };
        let (output, _) = self.output.1.wait_timeout_while(self.output.0.lock().unwrap(), PATIENCE, missing).unwrap();
        let screen = text(output.parser.screen());
        drop(output);
        result.unwrap_or_else(|| panic!("never saw {what} on:\n{screen}"))
    }

    /// Waits until the screen holds `wanted`.
    pub fn see(&mut self, wanted: &str) -> &mut Self {
        self.wait_for(wanted, |output| text(output.parser.screen()).contains(wanted).then_some(()));
        self
    }

    pub fn see_no(&mut self, unwanted: &str) -> &mut Self {
        self.wait_for(&format!("no {unwanted}"), |output| {
            (!text(output.parser.screen()).contains(unwanted)).then_some(())
        });
        self
    }

    /// Waits until the program has written these bytes.
    pub fn hear(&mut self, wanted: &str) -> &mut Self {
        self.wait_for(wanted, |output| String::from_utf8_lossy(&output.bytes).contains(wanted).then_some(()));
        self
    }

    /// The invitation in the lobby.
    pub fn link(&mut self) -> String {
        self.see("or have them run");
        self.wait_for("a link", |output| {
            text(output.parser.screen()).split_whitespace().find(|word| word.contains("/r/")).map(Into::into)
        })
    }

    /// Waits until the left board is `board`. Needs `NO_COLOR`, where cells have borders.
    pub fn see_board(&mut self, board: &Board) {
        let side = board.size().side();
        let wanted: Vec<_> = board.tiles().iter().map(|tile| tile.value()).collect();
        self.wait_for(&format!("{wanted:?}"), |output| {
            let screen = text(output.parser.screen());
            let rows = screen.lines().filter(|line| line.trim_start().starts_with(['│', '┃']));
            let cells = rows.flat_map(|line| line.split(['│', '┃']).skip(1).take(side));
            let shown: Vec<u64> =
                cells.filter_map(|cell| cell.trim().replace('·', "0").parse().ok()).take(side * side).collect();
            (shown == wanted).then_some(())
        });
    }

    pub fn written(&self) -> String {
        String::from_utf8_lossy(&self.output.0.lock().unwrap().bytes).into_owned()
    }

    pub fn bytes_written(&self) -> usize {
        self.output.0.lock().unwrap().bytes.len()
    }

    /// When the first output came after so many bytes.
    pub fn next_output(&self, bytes: usize) -> Instant {
        self.wait_for("more output", |output| {
            output.arrivals.iter().find(|&&(_, total)| total > bytes).map(|&(at, _)| at)
        })
    }

    pub fn cpu_time(&self) -> Duration {
        let threads = std::fs::read_dir(format!("/proc/{}/task", self.child.process_id().unwrap())).unwrap();
        let stats = threads.filter_map(|thread| std::fs::read_to_string(thread.unwrap().path().join("schedstat")).ok());
        stats.map(|stat| Duration::from_nanos(stat.split(' ').next().unwrap().parse().unwrap())).sum()
    }

    pub fn resize(&mut self, cols: u16, rows: u16) {
        self.master.resize(PtySize { rows, cols, ..PtySize::default() }).unwrap();
    }

    pub fn signal(&mut self, signal: Signal) -> &mut Self {
        kill(Pid::from_raw(self.child.process_id().unwrap() as i32), signal).unwrap();
        self
    }

    /// Signals the job that a shell has in the foreground.
    pub fn signal_job(&mut self, signal: Signal) -> &mut Self {
        kill(Pid::from_raw(self.master.process_group_leader().unwrap()), signal).unwrap();
        self
    }

    pub fn assert_given_back(&self) {
        let screen = self.output.0.lock().unwrap().parser.screen().clone();
        let flags = self.master.get_termios().unwrap().local_flags;
        assert!(flags.contains(LocalFlags::ECHO | LocalFlags::ICANON), "still in raw mode");
        assert!(!screen.alternate_screen() && !screen.hide_cursor() && !screen.bracketed_paste());
    }

    /// Waits for the end, checks that the terminal was given back, and returns the exit code and the screen.
    pub fn exit(&mut self) -> (u32, String) {
        let screen = self.wait_for("the end", |output| output.ended.then(|| output.parser.screen().contents()));
        self.assert_given_back();
        (self.child.wait().unwrap().exit_code(), screen)
    }

    pub fn kill(mut self) {
        self.signal(Signal::SIGKILL).child.wait().unwrap();
    }
}

fn text(screen: &vt100::Screen) -> String {
    screen.rows(0, screen.size().1.into()).collect::<Vec<_>>().join("\n")
}

impl Drop for Pty {
    fn drop(&mut self) {
        if let Ok(None) = self.child.try_wait() {
            self.signal(Signal::SIGKILL);
            let _ = self.child.wait();
        }
    }
}
