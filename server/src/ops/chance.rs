//! Everything that must not be guessed.

use parking_lot::Mutex;
use race2048_shared::protocol::RoomCode;
use rand::rand_core::UnwrapErr;
use rand::rngs::SysRng;
use rand::{Rng, RngExt};

pub struct Chance(Mutex<Box<dyn Rng + Send>>);

impl Chance {
    pub fn system() -> Self {
        Self::new(UnwrapErr(SysRng))
    }

    /// A seeded source makes a simulation repeatable.
    pub fn new(source: impl Rng + Send + 'static) -> Self {
        Self(Mutex::new(Box::new(source)))
    }

    pub fn bytes<const N: usize>(&self) -> [u8; N] {
        let mut bytes = [0; N];
        self.0.lock().fill_bytes(&mut bytes);
        bytes
    }

    pub fn room_code(&self, mut is_free: impl FnMut(RoomCode) -> bool) -> RoomCode {
        loop {
            let code = RoomCode::random(|bound| self.0.lock().random_range(..bound));
            if is_free(code) {
                return code;
            }
        }
    }
}
