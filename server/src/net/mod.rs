//! Sockets in, frames out.

pub mod addresses;
mod connection;
mod http;
pub(crate) mod listener;
mod session;
