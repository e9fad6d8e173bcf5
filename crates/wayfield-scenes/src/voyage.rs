//! Ships on any-angle routes among islands.
