//! Shortest any-angle routes among polygons.
