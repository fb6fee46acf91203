/// The one candidate that `typed` is most likely a slip for, if any is close and none ties with it.
pub fn nearest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = typed.to_lowercase();
    let length = typed.chars().count();
    let slips_allowed = (length / 3).min(3) + usize::from(length == 5);
    let mut best: (usize, Option<&str>) = (slips_allowed + 1, None);
    for candidate in candidates {
        if candidate.chars().count().abs_diff(length) > slips_allowed {
            continue;
        }
        let slips = strsim::osa_distance(&typed, &candidate.to_lowercase());
        if slips < best.0 {
            best = (slips, Some(candidate));
        } else if slips == best.0 && best.1 != Some(candidate) {
            best.1 = None;
        }
    }
    best.1
}

#[cfg(test)]
mod tests {
    use super::nearest;

    #[test]
    fn only_a_clear_winner_is_suggested() {
        assert_eq!(nearest("widht", ["height", "width"]), Some("width"));
        assert_eq!(nearest("b", ["A", "B"]), Some("B"));
        assert_eq!(nearest("Z", ["A", "B"]), None);
        assert_eq!(nearest("bed", ["bed1", "bed2"]), None);
    }
}
