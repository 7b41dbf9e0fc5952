//! The arithmetic of Student's t-test.

/// The mean, and its standard error if there are two values or more.
pub fn mean_and_error(values: &[f64]) -> (f64, Option<f64>) {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
    (mean, (values.len() > 1).then(|| (squares / (count - 1.0) / count).sqrt()))
}

/// The two-sided 95% point of Student's t distribution.
pub fn critical_t(freedom: usize) -> f64 {
    let n = freedom as f64;
    // Fisher's expansion is good to 0.01 from five degrees of freedom on.
    let expansion = 1.96 + 2.372 / n + 2.822 / (n * n) + 2.556 / (n * n * n);
    [f64::INFINITY, 12.706, 4.303, 3.182, 2.776].get(freedom).copied().unwrap_or(expansion)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn matches_the_textbook() {
        let (mean, error) = mean_and_error(&[2.0, 4.0, 9.0]);
        assert_eq!((mean, (error.unwrap() * 1000.0).round()), (5.0, 2082.0));
        for (freedom, t) in [(5, 2.571), (19, 2.093), (99, 1.984)] {
            assert!((critical_t(freedom) - t).abs() < 0.01);
        }
    }
}
