use crate::{as_people_save, assert_refused, drawn, legend, read};

const DRAWN: &str = ".[2.5]#/3.[0.25]";

#[test]
fn tables_are_read_however_they_were_saved() {
    let mut files = as_people_save("1,2.5,inf\n3,1.0,0.25\n");
    files.extend(
        [
            "1;2,5;Inf\n3;1;0,25",
            "1\t2,5\t∞\n3\t1\t0,25",
            "1 2,5 inf\n3   1 0,25",
            "\"1\",\"2,5\",\"inf\"\n\"3\",\"1\",\"0,25\"",
            "sep=;\nCosts;;\n;;\na;b;c\n1;2.5;infinity;\n3;1;2.5e-1;",
            "1, 2.5, inf,\n3, 1, 0.25,",
        ]
        .map(Vec::from),
    );
    for bytes in files {
        assert_eq!(drawn(read("a.CSV", bytes), ""), DRAWN);
    }
}

#[test]
fn numbers_that_could_mean_anything_need_a_legend() {
    assert_refused(read("a.csv", "1,1\n1,0"), &["line 2, column 2", "--wall 0"]);
    assert_refused(read("a.csv", "1,-1"), &["negative", "--wall -1"]);
    assert_refused(read("a.csv", "1,NaN"), &["(1, 0)", "NaN"]);
    assert_eq!(drawn(read("a.csv", "0,1,-1,-0.0"), "cost 0=1; wall 1; cost -1=2"), ".#2.");
    assert_refused(read("a.csv", "1,1\n1,x"), &["line 2, column 3", "'x'"]);
    assert_refused(read("a.csv", "1,1,1\n1,,1"), &["line 2, column 3", "empty"]);
    assert_refused(read("a.csv", "1,1\n1\n1,1"), &["line 2", "1 cells"]);
}

fn npy(descr: &str, by_columns: &str, shape: &str, data: &[u8]) -> Vec<u8> {
    let header =
        format!("{{'descr': {descr}, 'fortran_order': {by_columns}, 'shape': {shape}, }}\n");
    [b"\x93NUMPY\x02\0", &(header.len() as u32).to_le_bytes()[..], header.as_bytes(), data].concat()
}

#[test]
fn arrays_of_every_type_and_order_are_read() {
    let values = [1.0, 2.5, f64::INFINITY, 3.0, 1.0, 0.25];
    let (mut own, mut text) = (Vec::new(), Vec::new());
    wayfield_io::write_npy(&mut own, &values, 3).unwrap();
    wayfield_io::write_csv(&mut text, &values, 3).unwrap();
    assert_eq!((own.len(), own[127], &text[..]), (128 + 48, b'\n', &b"1,2.5,inf\n3,1,0.25\n"[..]));
    assert_eq!(drawn(read("a.npy", own), ""), DRAWN);

    let by_columns = [0, 3, 1, 4, 2, 5].map(|index| (values[index] as f32).to_be_bytes());
    let file = npy("'>f4'", "True", "(2, 3)", by_columns.as_flattened());
    assert_eq!(drawn(read("a.npy", file), ""), DRAWN);
    let file = npy("'<i2'", "False", "(1, 2)", &[0xff, 0xff, 0x2c, 0x01]);
    assert_eq!(drawn(read("a.npy", file), "wall -1"), "#[300]");
    assert_eq!(drawn(read("a.npy", npy("'|u1'", "False", "(2L, 1L)", &[255, 2])), ""), "[255]/2");
    assert_eq!(drawn(read("a.npy", npy("'|b1'", "False", "(1, 2)", &[0, 1])), "wall 0"), "#.");
}

#[test]
fn bad_arrays_are_refused_with_their_cause() {
    let array = |descr, shape| read("a.npy", npy(descr, "False", shape, &[0; 8]));
    assert_refused(array("'<f8'", "(1,)"), &["1 dimensions"]);
    assert_refused(array("'<f8'", "(100000, 100000)"), &["limit"]);
    assert_refused(array("'<f8'", "(16384, 16384)"), &["cut short"]);
    assert_refused(array("'|O'", "(1, 1)"), &["'|O'", "float64"]);
    assert_refused(array("[('a', '<f8')]", "(1, 1)"), &["a record"]);
    assert_refused(read("a.npy", b"\x93NUMPY\x01"), &["header"]);
}

#[test]
fn a_noisy_table_keeps_four_digits_of_each_cost() {
    let mut rng = fastrand::Rng::with_seed(3);
    let values: Vec<_> = (0..90_000).map(|_| 10f64.powf(rng.f64() * 6.6)).collect();
    let mut file = Vec::new();
    wayfield_io::write_npy(&mut file, &values, 300).unwrap();
    let level = read("a.npy", file).unwrap();
    assert!(level.notes(&legend(""))[0].contains("four digits"));
    let map = level.build(&legend("")).unwrap();
    for (cell, value) in level.bounds().cells().zip(values) {
        let cost = map.profile().multiplier(map.grid().terrain(cell).unwrap()).unwrap();
        assert!((cost / value - 1.0).abs() <= 5e-4, "{value} became {cost}");
    }
}
