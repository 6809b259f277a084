//! All tests that reach a game loop. As unit tests, they would compile every loop a second time.

mod books;
mod events;
mod review;
