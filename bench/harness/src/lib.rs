//! Timing and data helpers shared by the benchmarks.

use std::path::PathBuf;
use std::time::Instant;

/// The folder of public test data that `WAYFIELD_DATA` names. Exits if there is none.
pub fn data_folder() -> PathBuf {
    std::env::var_os("WAYFIELD_DATA").map(PathBuf::from).unwrap_or_else(|| {
        eprintln!("set WAYFIELD_DATA to the folder of public test data; see docs/performance.md");
        std::process::exit(2)
    })
}

/// Runs `work` once, and gives the seconds that it took and its result.
pub fn timed<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let start = Instant::now();
    let result = std::hint::black_box(work());
    (start.elapsed().as_secs_f64(), result)
}

/// Like [`timed`], but counts only the time for which this thread had a processor.
pub fn processor_timed<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let start = cpu_time::ThreadTime::now();
    let result = std::hint::black_box(work());
    (start.elapsed().as_secs_f64(), result)
}

/// The value that `share` of the samples do not exceed.
pub fn quantile(samples: &[f64], share: f64) -> f64 {
    let mut sorted = samples.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[((sorted.len() - 1) as f64 * share).round() as usize]
}

/// The middle sample.
pub fn median(samples: &[f64]) -> f64 {
    quantile(samples, 0.5)
}

/// The mean that suits ratios.
pub fn geometric_mean(ratios: &[f64]) -> f64 {
    (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp()
}
