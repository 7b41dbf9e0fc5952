//! Flags and values that several commands share.

use std::time::Duration;

#[derive(clap::Args)]
pub struct ThreadsArg {
    /// Threads for a large grid. The result does not depend on it [default: all cores]
    #[arg(long, value_name = "N", value_parser = thread_count())]
    threads: Option<u16>,
}

impl ThreadsArg {
    pub fn apply(&self) {
        masume::internal::limit_threads(self.threads.unwrap_or(0).into());
    }
}

pub fn thread_count() -> clap::builder::RangedI64ValueParser<u16> {
    clap::value_parser!(u16).range(1..=1024)
}

/// A whole number, also as `1e18`, `2.5e3`, `10^18` or `2^60`.
pub fn count(text: &str) -> Result<u64, &'static str> {
    let power = |base: u64, exponent: &str| base.checked_pow(exponent.parse().ok()?);
    let scaled = |(digits, exponent): (&str, &str)| {
        let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
        let fraction = fraction.trim_end_matches('0');
        let zeros = exponent.parse::<u32>().ok()?.checked_sub(fraction.len() as u32)?;
        format!("{whole}{fraction}").parse::<u64>().ok()?.checked_mul(10u64.checked_pow(zeros)?)
    };
    let number = match text.split_once('^').or(text.split_once("**")) {
        Some((base, exponent)) => base.parse().ok().and_then(|base| power(base, exponent)),
        None => text.split_once(['e', 'E']).map_or(text.parse().ok(), scaled),
    };
    number.ok_or("give a whole number from 0 and below 2^64, such as 1000, 1e18, 10^18 or 2^60")
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero())
        .ok_or("give a number of seconds above 0 and below 10^19, such as 2.5")
}
