use crate::{as_people_save, assert_refused, drawn, legend, notes, read, read_all};
use wayfield_io::ReadOptions;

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

#[test]
fn headers_and_row_names_are_no_cells() {
    let files = [
        // pandas: with no index, with one, with a named one, and with named columns.
        "0,1,2\n1.0,2.5,inf\n3.0,1.0,0.25\n",
        ",0,1,2\n0,1.0,2.5,inf\n1,3.0,1.0,0.25\n",
        "y\t0\t1\t2\n0\t1.0\t2.5\tinf\n1\t3.0\t1.0\t0.25\n",
        ",a,b,c\nnorth,1.0,2.5,inf\nsouth,3.0,1.0,0.25\n",
        ",0.0,1.0,2.0\n0.0,1.0,2.5,inf\n1.0,3.0,1.0,0.25\n",
        // R: write.csv, write.csv2, write.table, and with no row names.
        "\"\",\"V1\",\"V2\",\"V3\"\n\"1\",1,2.5,Inf\n\"2\",3,1,0.25\n",
        "\"\";\"V1\";\"V2\";\"V3\"\n\"1\";1;2,5;Inf\n\"2\";3;1;0,25\n",
        "\"V1\" \"V2\" \"V3\"\n\"1\" 1 2.5 Inf\n\"2\" 3 1 0.25\n",
        "\"V1\",\"V2\",\"V3\"\n1,2.5,Inf\n3,1,0.25\n",
    ];
    for text in files {
        assert_eq!(drawn(read("a.csv", text), ""), DRAWN, "{text}");
        assert!(notes(read("a.csv", text), "").contains("is taken as"), "{text}");
    }
}

#[test]
fn what_may_or_may_not_be_cells_gets_a_note() {
    for (text, cells, note) in [
        ("0,1\n1,1", "#./..", "line 1 counts up, and is read as cells"),
        ("id,a\n1,5\n2,5", ".5/25", "the first column counts up"),
        ("1,1\n2,2\n\n3,3", "../22/33", "line 3 is blank"),
    ] {
        assert_eq!(drawn(read("a.csv", text), "wall 0"), cells);
        assert!(notes(read("a.csv", text), "").contains(note), "{text}");
    }
    assert_eq!(drawn(read("a.csv", "0.0,1,2\n1,1,1"), "wall 0"), "#.2/...");
    assert_eq!(notes(read("a.csv", "\n1,2,3\n\n2,2,2\n\n1,1,1\n\n"), ""), "");
    assert_refused(read("a.csv", ",1,1\n1,1,1"), &["line 1, column 1", "empty"]);
    for text in ["1,1\n,\n2,2", "1\t1\n\t\n2\t2", "1\n\"\"\n2"] {
        assert_refused(read("a.csv", text), &["line 2", "row of the table is empty"]);
    }
}

#[test]
fn tile_ids_are_only_keys() {
    let ids = |name, bytes: &[u8]| read_all(&ReadOptions::new().tile_ids(true), &[(name, bytes)]);
    // The last two are the tile 395, flipped.
    let layer = || ids("a.csv", b"0,1,2\n-1,-1,395\n7,-2147483253,1073742219\n");
    assert_eq!(drawn(layer(), "others wall"), "###/..#/###");
    assert_eq!(drawn(layer(), "wall 395; cost 0-7=2; cost 1=3; cost empty=4"), "232/44#/2##");
    assert_refused(layer(), &["'0' at (0, 0)"]);
    assert_refused(ids("a.csv", b"1,2.5"), &["(1, 0)", "2.5 is no tile id"]);
    assert_refused(ids("a.txt", b".."), &["--tile-ids is for CSV tables"]);
    assert_refused(read("a.csv", "-1,395"), &["--tile-ids"]);
    assert_eq!(drawn(ids("a.npy", &npy("'|i1'", "False", "(1, 2)", &[255, 3])), "wall 3"), ".#");
}

#[test]
fn a_wild_array_header_is_refused() {
    let shapes = ["(9999999999, 9999999999, 9)", "(0xffffffffff, 0xffffffffff)", &"(".repeat(9000)];
    for shape in shapes {
        assert_refused(read("a.npy", npy("'<f8'", "False", shape, &[])), &["header"]);
    }
    assert_refused(read("a.npy", b"\x93NUMPY\x02\0\xff\xff\xff\xff"), &["header"]);
}
