//! What a user may choose about any scene.

/// The choices for a scene. The defaults suit each one.
#[derive(Clone, Debug, Default)]
#[allow(dead_code)]
pub struct Settings {
    pub(crate) agents: Option<usize>,
    pub(crate) seed: u64,
}

impl Settings {
    /// How many agents there are, in place of the scene's own number.
    #[must_use]
    pub fn agents(self, agents: usize) -> Self {
        Self { agents: Some(agents), ..self }
    }

    /// Picks among the scene's variations; 0 by default.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }
}
