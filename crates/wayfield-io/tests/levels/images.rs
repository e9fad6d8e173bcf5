use crate::{assert_refused, drawn, read, read_all};
use flate2::read::ZlibEncoder;
use png::{BitDepth, ColorType};
use std::io::Read;
use wayfield_io::ReadOptions;

fn png(width: u32, color: ColorType, depth: BitDepth, row: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, 1);
    encoder.set_color(color);
    encoder.set_depth(depth);
    if color == ColorType::Indexed {
        encoder.set_palette(&[255, 255, 255, 0, 0, 0, 0x33, 0x66, 0xcc, 9, 9, 9][..]);
        encoder.set_trns(&[255, 255, 255, 0][..]);
    }
    encoder.write_header().unwrap().write_image_data(row).unwrap();
    file
}

/// White, black and white. Interlacing stores the first pixel, the third, and then the second.
fn interlaced_mask() -> Vec<u8> {
    let (mut file, mut data) = (Vec::new(), Vec::new());
    let mut info = png::Info::with_size(3, 1);
    info.interlaced = true;
    let passes = [[0, 255], [0, 255], [0, 0]].as_flattened();
    ZlibEncoder::new(passes, Default::default()).read_to_end(&mut data).unwrap();
    let mut writer = png::Encoder::with_info(&mut file, info).unwrap().write_header().unwrap();
    writer.write_chunk(png::chunk::IDAT, &data).unwrap();
    drop(writer);
    file
}

#[test]
fn a_mask_is_the_same_in_every_kind_of_png() {
    let files = [
        interlaced_mask(),
        png(3, ColorType::Grayscale, BitDepth::One, &[0b1010_0000]),
        png(3, ColorType::Grayscale, BitDepth::Eight, &[255, 0, 255]),
        png(3, ColorType::Grayscale, BitDepth::Sixteen, &[255, 255, 0, 0, 255, 255]),
        png(3, ColorType::GrayscaleAlpha, BitDepth::Eight, &[255, 255, 0, 255, 255, 255]),
        png(3, ColorType::Indexed, BitDepth::Two, &[0b0001_0000]),
        png(3, ColorType::Rgb, BitDepth::Sixteen, &[[255; 6], [0; 6], [255; 6]].concat()),
        png(3, ColorType::Rgba, BitDepth::Eight, &[[255; 4], [0, 0, 0, 255], [255; 4]].concat()),
    ];
    for file in files {
        assert_eq!(drawn(read("a.PNG", &file), "wall #000000; cost #FFFFFF=1"), ".#.");
        assert_eq!(drawn(read("a.png", &file), "wall black; cost ffffff=2"), "2#2");
        assert_eq!(drawn(read_all(&ReadOptions::new().threshold(128), &[("a", &file)]), ""), ".#.");
        assert_refused(read("a.png", &file), &["'#ffffff' at (0, 0)", "--wall '#ffffff'"]);
    }
}

#[test]
fn colours_are_keys() {
    let painted = png(2, ColorType::Indexed, BitDepth::Eight, &[2, 3]);
    assert_eq!(drawn(read("a.png", painted), "cost #3366cc=4; wall transparent"), "4#");
    let faint = png(1, ColorType::Rgba, BitDepth::Eight, &[1, 2, 3, 4]);
    assert_eq!(drawn(read("a.png", faint), "wall #01020304"), "#");
    let labels = png(2, ColorType::Grayscale, BitDepth::Sixteen, &[0, 0, 0, 1]);
    assert_eq!(drawn(read("a.png", labels), "cost black=1; wall #000100010001"), ".#");
}

#[test]
fn grey_can_be_a_threshold_or_a_cost() {
    let ramp = png(5, ColorType::Grayscale, BitDepth::Eight, &[0, 51, 127, 128, 255]);
    let with = |options: ReadOptions| read_all(&options, &[("a.png", &ramp)]);
    assert_eq!(drawn(with(ReadOptions::new().threshold(128)), ""), "###..");
    assert_eq!(drawn(with(ReadOptions::new().threshold(128)), "wall light; cost dark=1"), "...##");
    let both = ReadOptions::new().grey_cost(256.0, 1.0).threshold(1);
    assert_eq!(drawn(with(both), ""), "#[205][129][128].");
    assert_refused(with(ReadOptions::new().grey_cost(-1.0, 1.0)), &["--grey-cost"]);
    assert_refused(read_all(&ReadOptions::new().threshold(9), &[("a.txt", b".")]), &["PNG"]);
}

#[test]
fn bad_images_are_refused_with_their_cause() {
    let sound = png(3, ColorType::Rgba, BitDepth::Sixteen, &[7; 24]);
    let claiming = |side: u32| {
        let mut file = sound.clone();
        file[16..24].copy_from_slice(&[side.to_be_bytes(); 2].concat());
        let mut checksum = flate2::Crc::new();
        checksum.update(&file[12..29]);
        file[29..33].copy_from_slice(&checksum.sum().to_be_bytes());
        read("a.png", file)
    };
    assert_refused(claiming(1_000_000), &["limit of 16384"]);
    assert_refused(claiming(16_384), &["1 GiB"]);
    assert_refused(claiming(8_000), &["cut short"]);
    assert_refused(read("a.png", &sound[..45]), &["damaged"]);
    assert_refused(read("a.png", b"\xff\xd8\xff\xe0"), &["export it as PNG"]);
}
