//! Keeps `docs/findings.md` true.

use modeller_model::{Code, Structural, metres, word};

use crate::tables::LIMITS;

const PAGE: &str = include_str!("../../../../docs/findings.md");

#[test]
fn the_table_of_codes_is_the_programs() {
    let row = |code: &Code| {
        let guarded = if code.is_guarded() { "yes" } else { "no" };
        format!("| `{}` | {} | {guarded} | {} |", code.name(), word(&code.severity()), code.meaning())
    };
    let table = Code::ALL.iter().map(row).collect::<Vec<_>>().join("\n");
    let listed: Vec<&str> =
        PAGE.lines().filter(|line| line.contains("| blocking |") || line.contains("| advisory |")).collect();
    assert!(listed.join("\n") == table, "the table should be:\n{table}");
}

#[test]
fn the_thresholds_are_those_in_the_rules() {
    let (stair, door) = (&LIMITS.stair, &LIMITS.door);
    let rows = [
        (
            "| `span-over-limit` | Over",
            vec![
                LIMITS.span.of(Structural::Concrete),
                LIMITS.span.of(Structural::Steel),
                LIMITS.span.of(Structural::Timber),
            ],
        ),
        ("| `travel-distance` | Over", vec![LIMITS.travel]),
        ("| `headroom` | Under", vec![LIMITS.headroom]),
        ("| `door-blocked` | A solid", vec![door.approach, door.drop]),
        ("| `floating` | Nothing", vec![LIMITS.bearing]),
        ("| `stair-proportion` | Risers", vec![stair.riser, stair.going, stair.stride.0, stair.stride.1, stair.width]),
        ("| `door-width` | Under", vec![door.width, door.hatch]),
        ("| `corridor-width` | Under", vec![LIMITS.corridor]),
        ("| Floor and floor", vec![LIMITS.clash.lap]),
    ];
    for (start, limits) in rows {
        let row = PAGE.lines().find(|line| line.starts_with(start)).unwrap_or_else(|| panic!("no row starts {start}"));
        assert!(limits.iter().all(|&limit| row.contains(&metres(limit))), "{row} should give {limits:?}");
    }
}

#[test]
fn the_planted_faults_are_counted_truly() {
    let (caught, named) = super::planted::tally();
    let claim = format!("plants {} kinds of fault, one at a time, in sound buildings: {caught} give", caught + named);
    assert!(PAGE.replace('\n', " ").contains(&claim), "the page should say: {claim}");
}
