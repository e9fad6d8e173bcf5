//! Runs the program as a user would.

use serde_json::Value;
use std::process::{Command, Output};
use tempfile::TempDir;

/// A folder of input files, in which the program runs.
pub struct Folder(pub TempDir);

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(TempDir::new().unwrap());
        for (name, text) in files {
            std::fs::write(folder.0.path().join(name), text).unwrap();
        }
        folder
    }

    /// The words of `line` are split at spaces, and `$DATA` stands for the public data.
    pub fn command(&self, line: &str) -> Command {
        let data = std::env::var("WAYFIELD_DATA").unwrap_or_default();
        let mut program = Command::new(env!("CARGO_BIN_EXE_wayfield"));
        program.args(line.split(' ').map(|word| word.replace("$DATA", &data))).current_dir(&self.0);
        program
    }

    pub fn run(&self, line: &str) -> Output {
        self.command(line).arg("--json").output().unwrap()
    }

    #[track_caller]
    pub fn answer(&self, line: &str) -> Value {
        let output = self.run(line);
        assert_eq!(output.status.code(), Some(0), "{}", String::from_utf8_lossy(&output.stderr));
        serde_json::from_slice(&output.stdout).unwrap()
    }

    #[track_caller]
    pub fn refuses(&self, line: &str, cause: &str) {
        let output = self.run(line);
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(2) && output.stdout.is_empty(), "{line}: {message}");
        assert!(message.contains(cause), "{message}");
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.0.path().join(name)).unwrap()
    }
}
