use std::fs;
use std::io::Error;
use std::time::Duration;
use wayfield::{Point, Rect};
use wayfield_io::{Animation, Color, Picture, View, write_whole};

#[test]
fn a_file_is_written_whole_or_not_at_all() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("été out.csv");
    write_whole(&path, |out| out.write_all(b"old")).unwrap();
    let failed =
        write_whole(&path, |out| out.write_all(&[0; 1 << 20]).and(Err(Error::other("full"))));
    assert!(failed.unwrap_err().to_string().ends_with("été out.csv: cannot be written: full"));
    assert_eq!(fs::read(&path).unwrap(), b"old");
    write_whole(&path, |out| out.write_all(b"new")).unwrap();
    assert_eq!(fs::read(&path).unwrap(), b"new");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1, "no draft is left");
    let lost = write_whole(folder.path().join("no/a.csv"), |_| Ok(()));
    assert!(lost.unwrap_err().message().contains("folder does not exist"));
}

#[test]
fn an_animation_plays_back_as_it_was_drawn() {
    let view = View::fit(Rect::new((-4, -4), 8, 8), 32);
    let frames = [-3.0, 0.0, f64::NAN, 1e30].map(|x| {
        let mut picture = Picture::new(32, 40, Color::PAPER).unwrap();
        picture.fill_cells(view, |cell| Color::heat(f64::from(cell.x + 4) / 8.0));
        picture.disc(view, Point::new(x, 0.0), 1.0, Color::INK);
        picture.text((0, 32), &x.to_string(), 1, Color::INK);
        picture
    });
    assert_eq!(frames[0].color_at((4, 16)), Some(Color::INK));
    let time = Duration::from_millis(50);
    let mut animation = Animation::new(Vec::new(), &frames[0], time).unwrap();
    frames[1..].iter().for_each(|frame| animation.add(frame, time).unwrap());
    let file = animation.finish().unwrap();

    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let (mut decoder, mut screen) = (options.read_info(&file[..]).unwrap(), [[0; 3]; 32 * 40]);
    for picture in &frames {
        let frame = decoder.read_next_frame().unwrap().unwrap();
        for (shown, &[red, green, blue, alpha]) in screen.iter_mut().zip(frame.buffer.as_chunks().0)
        {
            *shown = if alpha == 0 { *shown } else { [red, green, blue] };
        }
        assert!(
            picture.bounds().cells().map(|p| picture.color_at(p).unwrap().channels()).eq(screen)
        );
    }
}
