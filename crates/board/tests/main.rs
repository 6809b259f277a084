//! The rules of each variant, through the public interface.

mod orthodox;
mod variants;
