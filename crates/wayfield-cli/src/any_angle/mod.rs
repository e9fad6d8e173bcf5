//! The any-angle forms of `route`, `bake` and `scen`.
