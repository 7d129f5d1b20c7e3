//! One server's hold on a data folder.

use super::database::FILE;
use anyhow::{Context, bail};
use std::fs::{self, File, TryLockError};
use std::io::{self, Seek, Write};
use std::path::Path;

/// A locked file. Until a clean stop, it also says how many results have been stored.
pub struct FolderLock(File);

#[derive(Debug, thiserror::Error)]
#[error("another server is using {0}; stop it, or choose another folder with --data")]
pub struct FolderInUse(String);

impl FolderLock {
    pub fn take(folder: &Path) -> anyhow::Result<Self> {
        let open = || {
            fs::create_dir_all(folder)?;
            // SQLite gives its side files the permissions of the main one, which holds the key to every token.
            open_private(&folder.join(FILE))?;
            open_private(&folder.join("lock"))
        };
        let name = folder.display();
        let lock = open().with_context(|| format!("cannot write to {name}; choose another folder with --data"))?;
        match lock.try_lock() {
            Ok(()) => Ok(Self(lock)),
            Err(TryLockError::WouldBlock) => {
                bail!(FolderInUse(name.to_string()))
            }
            Err(TryLockError::Error(error)) => Err(error).context("cannot lock the data folder"),
        }
    }

    pub fn results_stored(&self) -> i64 {
        io::read_to_string(&self.0).ok().and_then(|text| text.trim().parse().ok()).unwrap_or(0)
    }

    pub fn note_results_stored(&self, count: i64) -> io::Result<()> {
        (&self.0).rewind()?;
        (&self.0).write_all(format!("{count:20}").as_bytes())
    }

    pub fn release(&self) -> io::Result<()> {
        self.0.set_len(0)?;
        self.0.unlock()
    }
}

/// Makes the file if it is missing, readable by its owner alone.
fn open_private(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.read(true).write(true).create(true).truncate(false).open(path)
}
