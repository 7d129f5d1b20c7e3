//! Identity with no account and no stored row: a token is a player's id, signed.

use hmac::{Hmac, KeyInit, Mac};
use race2048_shared::protocol::{PlayerId, Token};
use sha2::Sha256;

pub struct Signer(Hmac<Sha256>);

impl Signer {
    pub fn new(key: &[u8; 32]) -> Self {
        Self(Hmac::new_from_slice(key).expect("HMAC takes a key of any length"))
    }

    pub fn issue(&self, id: PlayerId) -> Token {
        Token(format!("{id}.{}", hex::encode(self.mac(id).finalize().into_bytes())))
    }

    pub fn verify(&self, token: &Token) -> Option<PlayerId> {
        let (id, signature) = token.0.trim().split_once('.')?;
        let id = id.parse().ok()?;
        self.mac(id).verify_slice(&hex::decode(signature).ok()?).ok().map(|()| id)
    }

    fn mac(&self, id: PlayerId) -> Hmac<Sha256> {
        self.0.clone().chain_update(id.0)
    }
}
