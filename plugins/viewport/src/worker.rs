//! Slow work off the window's thread, where only the newest question matters.

use std::sync::Arc;
use std::time::Duration;

use crossbeam_channel::{Receiver, Sender, unbounded};

/// How long a frame waits for an answer. A house's arrive within it, and so show with no lag.
const PATIENCE: Duration = Duration::from_millis(6);

/// Answers questions on a thread of its own, skipping those that a newer one has overtaken.
pub struct Worker<Question, Answer> {
    questions: Sender<(u64, Question)>,
    /// `None` where the work panicked.
    answers: Receiver<(u64, Option<Answer>)>,
    last: Option<Question>,
    asked: u64,
    answered: u64,
    answer: Option<Answer>,
}

impl<Question: Clone + PartialEq + Send + 'static, Answer: Send + 'static> Worker<Question, Answer> {
    /// Each answer wakes `context`.
    pub fn new(context: &egui::Context, mut work: impl FnMut(Question) -> Answer + Send + 'static) -> Self {
        let ((questions, inbox), (outbox, answers)) = (unbounded::<(u64, Question)>(), unbounded());
        let context = context.clone();
        std::thread::spawn(move || {
            while let Ok(oldest) = inbox.recv() {
                let (number, question) = inbox.try_iter().last().unwrap_or(oldest);
                // One building that cannot be drawn must not end the drawing of those that follow.
                let answer = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| work(question)));
                if outbox.send((number, answer.ok())).is_ok() {
                    context.request_repaint();
                }
            }
        });
        Self { questions, answers, last: None, asked: 0, answered: 0, answer: None }
    }

    /// The newest answer so far, which may be to an earlier question.
    pub fn ask(&mut self, question: Question) -> Option<&Answer> {
        self.collect(Duration::ZERO);
        if self.last.as_ref() != Some(&question) {
            let was_free = !self.is_busy();
            self.asked += 1;
            self.last = Some(question.clone());
            if self.questions.send((self.asked, question)).is_ok() && was_free {
                self.collect(PATIENCE);
            }
        }
        self.answer()
    }

    pub fn answer(&self) -> Option<&Answer> {
        self.answer.as_ref()
    }

    pub fn is_busy(&self) -> bool {
        self.answered != self.asked && self.answers.is_empty()
    }

    fn collect(&mut self, patience: Duration) {
        let first = self.answers.recv_timeout(patience).ok();
        if let Some((number, answer)) = first.into_iter().chain(self.answers.try_iter()).last() {
            (self.answered, self.answer) = (number, answer);
        }
    }
}

/// Equal only to itself, so that a question about a large value is cheap to compare.
#[derive(Debug)]
pub struct Same<T>(pub Arc<T>);

impl<T> Same<T> {
    pub fn new(value: T) -> Self {
        Self(Arc::new(value))
    }

    pub fn address(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    /// Whether anyone else holds it.
    pub fn is_shared(&self) -> bool {
        Arc::strong_count(&self.0) > 1
    }
}

impl<T> Clone for Same<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> PartialEq for Same<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> std::ops::Deref for Same<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_worker_answers_again_after_a_panic() {
        let mut worker = Worker::new(&egui::Context::default(), |number: u32| 12 / number);
        let mut answer = |number| {
            worker.ask(number);
            while worker.is_busy() {
                std::thread::yield_now();
            }
            worker.ask(number).copied()
        };
        assert_eq!([3, 0, 6].map(&mut answer), [Some(4), None, Some(2)]);
    }
}
