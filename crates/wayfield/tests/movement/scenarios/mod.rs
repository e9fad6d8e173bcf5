//! How well a crowd moves: scenarios with targets, judged from positions alone.
//!
//! Seed 0 is the plain layout. Any other jitters the starts, mirrors or transposes the map, and varies
//! counts by up to 10%. The movement benchmark plays the same scenarios under ORCA.

mod layouts;
mod measures;
mod play;
mod scene;

pub use layouts::{FURTHER, STANDARD, Scenario};
pub use measures::Verdict;
pub use play::{ACCELERATION, Mover, Tracks, Wayfield};
pub use scene::{Scene, Task, Walker};

impl Scenario {
    /// Plays it in steps of `step` seconds, and judges that.
    pub fn judge<M: Mover>(&self, seed: u64, step: f64) -> wayfield::Result<Verdict> {
        let scene = self.scene(seed);
        Ok(Verdict::of(&scene, &scene.play::<M>(step)?, step, self.targets))
    }
}
