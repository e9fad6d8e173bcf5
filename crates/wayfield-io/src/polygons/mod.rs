//! Polygons in, and pictures of the routes among them out.
