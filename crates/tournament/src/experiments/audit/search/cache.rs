//! What the target attempts, by what it has heard.
//!
//! A blind player's attempt is a function of its seed and of its history, and most lines sound alike
//! to it. So its attempts are kept in a trie of histories for each seed, and it is asked only on a miss.
//! That is exact, and needs nothing of the engine but its attempts.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock, Weak};

use kriegbench_board::Color;
use kriegbench_referee::{Answer, Attempt, Whose};

use crate::error::Error;
use crate::game::{Fixture, LonePlayer, PlayerFactory};

/// The attempts that are kept, which take some 200 MB.
const MAX_ATTEMPTS: usize = 600_000;

/// The target with one seed.
pub(super) struct World<'a> {
    pub(super) fixture: Fixture<'a>,
    /// The target's side.
    pub(super) side: Color,
    pub(super) root: Arc<Node>,
    /// The attempts that its trie holds.
    attempts: AtomicUsize,
}

impl<'a> World<'a> {
    pub(super) fn new(fixture: Fixture<'a>, side: Color) -> Self {
        Self { fixture, side, root: Arc::default(), attempts: AtomicUsize::new(0) }
    }
}

/// Empties the tries of `worlds` if they have grown large. That costs time, and changes no result.
pub(super) fn limit_memory(worlds: &mut [World<'_>]) {
    let attempts: usize = worlds.iter().map(|world| world.attempts.load(Ordering::Relaxed)).sum();
    if attempts > MAX_ATTEMPTS {
        for world in worlds {
            world.root = Arc::default();
            *world.attempts.get_mut() = 0;
        }
    }
}

/// A history. All threads share the trie, and it only grows, so it needs no lock.
#[derive(Default)]
pub(super) struct Node {
    parent: Weak<Node>,
    /// The last thing that was heard. The root has none.
    heard: Option<(Whose, Answer)>,
    /// What the target attempts here, once it has been asked.
    attempt: OnceLock<Attempt>,
    first_child: OnceLock<Arc<Node>>,
    next_sibling: OnceLock<Arc<Node>>,
}

/// The history of `node`, and then one more answer.
pub(super) fn child<'n>(node: &'n Arc<Node>, whose: Whose, answer: &Answer) -> &'n Arc<Node> {
    let heard = Some((whose, *answer));
    let new = || Arc::new(Node { parent: Arc::downgrade(node), heard, ..Node::default() });
    let mut child = node.first_child.get_or_init(new);
    while child.heard != heard {
        child = child.next_sibling.get_or_init(new);
    }
    child
}

/// Answers from the trie, and asks the engine itself on a miss. Each belongs to one thread.
pub(super) struct Oracle<'a> {
    factory: &'a PlayerFactory<'a>,
    /// The player that was asked last, and where. The next miss often follows from there.
    asked: Option<(LonePlayer<'a>, Arc<Node>)>,
    /// The attempts that it has given. Unlike its misses, they do not depend on the other threads.
    pub(super) work: usize,
}

impl<'a> Oracle<'a> {
    pub(super) fn new(factory: &'a PlayerFactory<'a>) -> Self {
        Self { factory, asked: None, work: 0 }
    }

    /// What the target of `world` attempts after the history of `node`. `None` if it will not play
    /// that history again, as happens where it goes by more than its seed.
    pub(super) fn attempt(
        &mut self,
        world: &'a World<'a>,
        node: &Arc<Node>,
    ) -> Result<Option<Attempt>, Error> {
        self.work += 1;
        match node.attempt.get() {
            Some(&attempt) => Ok(Some(attempt)),
            None => self.ask(world, node),
        }
    }

    fn ask(&mut self, world: &'a World<'a>, node: &Arc<Node>) -> Result<Option<Attempt>, Error> {
        let mut asked = self.asked.take();
        let is_resumable =
            |at: &Arc<Node>| asked.as_ref().is_some_and(|(_, asked_at)| Arc::ptr_eq(asked_at, at));
        let mut history = Vec::new();
        let mut at = node.clone();
        while !is_resumable(&at)
            && let Some(parent) = at.parent.upgrade()
        {
            history.extend(at.heard);
            at = parent;
        }
        if !is_resumable(&at) {
            // Before the next player is made, so that it gets this one's process.
            asked = None;
        }
        let mut has_attempted = asked.is_some();
        let mut player = match asked {
            Some((player, _)) => player,
            None => world.fixture.lone_player(world.side, self.factory)?,
        };
        for (whose, answer) in history.into_iter().rev() {
            if let Whose::Own(expected) = whose
                && !has_attempted
                && player.attempt()? != expected
            {
                return Ok(None);
            }
            has_attempted = false;
            player.hear(whose, &answer);
        }
        let attempt = player.attempt()?;
        let known = *node.attempt.get_or_init(|| attempt);
        world.attempts.fetch_add(1, Ordering::Relaxed);
        if known == attempt {
            self.asked = Some((player, node.clone()));
        }
        Ok(Some(known))
    }
}
