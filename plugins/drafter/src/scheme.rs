//! What the drafter promises before it draws, and how it answers for that afterwards.

use itertools::Itertools;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub(crate) const DIMENSIONS: usize = 5;
const MOST_VIEWS: usize = 8;
const MOST_FACTS: usize = 24;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Scheme {
    /// What the building is, in a sentence.
    pub building: String,
    /// The one idea that organises its plan and its form.
    pub idea: String,
    /// What each of up to eight views must show.
    pub views: Vec<Promise>,
    /// What the brief fixes, one checkable statement each: counts, areas, storeys, orientation, materials.
    pub facts: Vec<String>,
    /// Exactly five dimensions on which a stranger could judge the drawings against the brief.
    pub rubric: Vec<Dimension>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Promise {
    /// A sheet (plan-<storey id>, elevation-south, section, roof, site, axon) or a perspective (south-east, room-<id>).
    pub view: String,
    /// What a stranger will be able to see in it.
    pub shows: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Dimension {
    /// A word or two.
    pub name: String,
    /// What the plans and outside views show when this is wholly achieved.
    pub two: String,
}

pub(crate) fn is_blank(words: &str) -> bool {
    words.trim().is_empty()
}

impl Scheme {
    pub(crate) fn check(&self) -> Result<(), String> {
        let views = self.views.iter().flat_map(|promise| [&promise.view, &promise.shows]);
        let rubric = self.rubric.iter().flat_map(|dimension| [&dimension.name, &dimension.two]);
        if self.rubric.len() != DIMENSIONS {
            Err(format!("the rubric has {} dimensions, and needs exactly {DIMENSIONS}", self.rubric.len()))
        } else if !self.rubric.iter().map(|dimension| dimension.name.trim().to_lowercase()).all_unique() {
            Err("two of the rubric's dimensions have one name".into())
        } else if !(1..=MOST_VIEWS).contains(&self.views.len()) {
            Err(format!("a scheme promises from 1 to {MOST_VIEWS} views"))
        } else if !(1..=MOST_FACTS).contains(&self.facts.len()) {
            Err(format!("a scheme lists from 1 to {MOST_FACTS} facts that the brief fixes"))
        } else if [&self.building, &self.idea]
            .into_iter()
            .chain(views)
            .chain(&self.facts)
            .chain(rubric)
            .any(|it| is_blank(it))
        {
            Err("no part of a scheme may be blank".into())
        } else {
            Ok(())
        }
    }

    /// Each promise's id and words.
    pub(crate) fn promises(&self) -> Vec<(String, String)> {
        let views =
            (1..).zip(&self.views).map(|(n, it)| (format!("view-{n}"), format!("{} shows {}", it.view, it.shows)));
        views.chain((1..).zip(&self.facts).map(|(n, fact)| (format!("fact-{n}"), fact.clone()))).collect()
    }

    pub(crate) fn lines(&self) -> Vec<String> {
        let mut lines = vec![self.building.clone(), format!("Idea: {}", self.idea)];
        lines.extend(self.views.iter().map(|promise| format!("In {}: {}", promise.view, promise.shows)));
        lines.extend(self.facts.iter().map(|fact| format!("Fixed: {fact}")));
        lines.extend(self.rubric.iter().map(|dimension| format!("Judged on {}: {}", dimension.name, dimension.two)));
        lines
    }
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Evaluation {
    /// Whether the draft is ready for review as it stands.
    pub satisfied: bool,
    /// One for every promise.
    #[serde(default)]
    answers: Vec<Answer>,
}

#[derive(Deserialize, JsonSchema)]
struct Answer {
    /// Its id, such as view-1 or fact-2.
    promise: String,
    answer: Outcome,
    /// Where it can be seen, or why you departed from it.
    #[serde(default)]
    because: String,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Outcome {
    Shown,
    Departed,
}

impl Evaluation {
    /// The promises that it departs from, with their reasons; or else which it has not answered.
    pub fn departures(&self, scheme: &Scheme) -> Result<Vec<String>, String> {
        let (mut departures, mut owed) = (Vec::new(), Vec::new());
        for (id, words) in scheme.promises() {
            match self.answers.iter().rfind(|answer| answer.promise.trim().eq_ignore_ascii_case(&id)) {
                None => owed.push(format!("{id} has no answer: {words}")),
                Some(Answer { answer: Outcome::Shown, .. }) => {}
                Some(Answer { because, .. }) if is_blank(because) => {
                    owed.push(format!("{id} is departed from with no reason"))
                }
                Some(Answer { because, .. }) => departures.push(format!("“{words}”: {because}")),
            }
        }
        match owed.is_empty() {
            true => Ok(departures),
            false => Err(format!("every promise must be shown, or departed from with a reason.\n{}", owed.join("\n"))),
        }
    }
}
