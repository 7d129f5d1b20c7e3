#![cfg(unix)]

mod alone;
mod colours;
mod exits;
mod history;
mod hosting;
mod keyboards;
mod other_programs;
mod personal;
mod proxies;
#[expect(dead_code, reason = "the benchmark uses the rest")]
mod pty;
mod racing;
mod returning;
mod screens;
mod suspending;
