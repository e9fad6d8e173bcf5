use wayfield_io::polygons::GeoJson;

#[test]
fn empty_geometries_are_left_out_and_counted() {
    let text = r#"{"type": "FeatureCollection", "features": [
{"type": "Feature", "properties": [], "geometry": {"type": "Polygon", "coordinates": []}},
{"type": "Feature", "id": null, "geometry": {"type": "Polygon", "coordinates": [[]]}},
{"type": "Feature", "geometry": {"type": "Polygon", "coordinates": null}},
{"type": "Feature", "geometry": {"type": "Point", "coordinates": []}},
{"type": "Feature", "geometry": {"type": "MultiPolygon", "coordinates": [[], [[[0,0], [4,0], [0,4]], []]]}}]}"#;
    let file = GeoJson::from_bytes("a.geojson", text.into()).unwrap();
    assert_eq!((file.polygon_count(), file.empty_count(), file.skipped_count()), (1, 4, 1));
    assert_eq!(file.into_obstacles().vertex_count(), 3);
}

#[test]
fn files_past_the_limits_are_refused() {
    let refusal = |text: String| GeoJson::from_bytes("a.geojson", text.into()).unwrap_err();
    assert!(refusal(r#"{"geometry":"#.repeat(200)).message().contains("128 deep"));
    let many = format!(r#"{{"features": [{}{{}}]}}"#, "{},".repeat(3_000_000));
    assert!(refusal(many).message().contains("3000000 elements"));
}
