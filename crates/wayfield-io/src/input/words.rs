//! Numbers and words as people type them.

/// Reads a number with a decimal point or a decimal comma. It may be infinite or NaN.
pub(crate) fn number(text: &str) -> Option<f64> {
    let text = text.trim();
    let respelled = || text.replacen(',', ".", 1).replace('−', "-").replace('∞', "inf").parse();
    text.parse().or_else(|_| respelled()).ok()
}

/// Takes off the white space round a word, and then one pair of quotes.
pub(crate) fn unquoted(text: &str) -> &str {
    let text = text.trim();
    let within = |quote| text.strip_prefix(quote)?.strip_suffix(quote);
    within('"').or_else(|| within('\'')).unwrap_or(text)
}
