//! The frame round every saved file.
