//! Job control, under a real shell.

use crate::pty::{Machine, Pty};
use crate::racing::boards;
use nix::sys::signal::Signal;
use std::path::Path;

/// Practice as the foreground job of a shell.
fn under_a_shell(machine: &Machine) -> Pty {
    let mut command = machine.command(Path::new("/bin/sh"), "-i");
    for (name, value) in [("NO_COLOR", "1"), ("PS1", "prompt>"), ("GAME", env!("CARGO_BIN_EXE_race2048"))] {
        command.env(name, value);
    }
    let mut pty = Pty::spawn(command);
    pty.see("prompt>").keys("\"$GAME\" solo --seed job\n").see("Practice");
    pty
}

#[test]
fn ctrl_z_and_sigtstp_give_the_terminal_back_until_fg() {
    let (machine, runs) = (Machine::new(), boards("job", "LD"));
    let mut pty = under_a_shell(&machine);
    pty.keys("\x1a").see("Stopped").assert_given_back();
    pty.keys("printf '\\033[2J'; fg\n").see("Practice").keys("a").see_board(&runs[1].board);
    pty.signal_job(Signal::SIGTSTP).see("Stopped").assert_given_back();
    pty.keys("fg\n").see("Practice").keys("s").see_board(&runs[2].board);
    pty.keys("q").see_no("Practice").keys("echo status=$?\n").see("status=0").assert_given_back();
}

#[test]
fn after_sigstop_the_modes_and_the_whole_screen_come_back() {
    let machine = Machine::new();
    let mut pty = under_a_shell(&machine);
    // What a shell with a line editor does to the modes by itself.
    pty.signal_job(Signal::SIGSTOP).hear("Stopped").keys("stty sane; printf '\\033[2J'\n").see_no("Practice");
    pty.keys("fg\n").see("Practice").see("? help").keys("a").see_board(&boards("job", "L")[1].board);
    pty.keys("q").see_no("Practice").keys("echo status=$?\n").see("status=0").assert_given_back();
}

#[test]
fn a_suspended_game_can_be_told_to_end() {
    let machine = Machine::new();
    let mut pty = under_a_shell(&machine);
    pty.keys("\x1a")
        .see("Stopped")
        .keys("kill %1; bg; wait %1; echo status=$?\n")
        .see("status=143")
        .assert_given_back();
}

#[test]
fn ctrl_z_does_nothing_where_no_shell_could_undo_it() {
    Machine::new().run("solo").see("Practice").keys("\x1a?").see("Keys and rules");
}
