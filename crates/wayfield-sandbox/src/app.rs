//! The whole interface, one frame at a time.

use crate::files::{self, File, Outcome};
use crate::game::{Game, Solver, Source, Tuning};
use crate::import::{Import, Reading, Verdict};
use crate::map::{self, Camera, Overlay, Overlays, Picture, Pipeline, Tool, Tools};
use crate::panels::bar::{self, Bar, Command};
use crate::panels::plot::Plot;
use crate::panels::{banner, legend, toolbox, tuning};
use eframe::egui::{self, Color32, Panel, Pos2, RichText, Ui};
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;
use wayfield::Point;
use wayfield_io::{Color, Result};
use wayfield_scenes::{Recipe, Scene};
use web_time::Instant;

const TICKS_PER_SECOND: f64 = 30.0;
/// A frame starts no more ticks after this, so a heavy scene slows down and the controls do not.
const TICK_BUDGET: Duration = Duration::from_millis(20);

/// The sandbox: a scene, and the controls round it.
pub struct Sandbox {
    game: Game,
    solver: Solver,
    /// What the sliders say. The game catches up when the user lets go.
    tuning: Tuning,
    camera: Camera,
    picture: Picture,
    pipeline: Option<Pipeline>,
    tools: Tools,
    overlays: Overlays,
    bar: Bar,
    plot: Plot,
    /// Ticks that time has asked for and that have not been run.
    owed: f64,
    /// The time that this frame has spent on ticks and repairs.
    simulating: Duration,
    import: Option<Import>,
    notice: Option<banner::Notice>,
    dialogs: (Sender<Outcome>, Receiver<Outcome>),
}

impl Sandbox {
    /// Starts on a built-in scene.
    ///
    /// # Errors
    /// If the scene cannot be set up.
    pub fn new(recipe: Recipe) -> Result<Self> {
        let game = Game::start(Source::BuiltIn(recipe), Tuning::default())?;
        Ok(Self {
            camera: Camera::framing(game.stage().areas().first().copied().unwrap_or_default()),
            game,
            solver: Solver::default(),
            tuning: Tuning::default(),
            picture: Picture::default(),
            pipeline: None,
            tools: Tools::default(),
            overlays: Overlays::default(),
            bar: Bar::default(),
            plot: Plot::default(),
            owed: 0.0,
            simulating: Duration::ZERO,
            import: None,
            notice: None,
            dialogs: channel(),
        })
    }

    /// Readies it for a window.
    ///
    /// # Errors
    /// If the window's OpenGL is too old.
    pub fn attach(&mut self, window: &eframe::CreationContext) -> Result<(), String> {
        self.pipeline = Some(Pipeline::new(window.gl.as_ref().ok_or("the window has no OpenGL")?)?);
        window.egui_ctx.set_theme(egui::Theme::Dark);
        window.egui_ctx.global_style_mut(|style| {
            style.interaction.selectable_labels = false;
            style.visuals.panel_fill = Color32::from_rgb(0x1e, 0x21, 0x29);
            style.visuals.window_fill = style.visuals.panel_fill;
            style.visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(200);
            style.visuals.widgets.inactive.fg_stroke.color = Color32::from_gray(220);
            style.visuals.weak_text_color = Some(Color32::from_gray(150));
            style.visuals.slider_trailing_fill = true;
        });
        Ok(())
    }

    /// Opens the level among these files, or asks what its keys mean. A `.legend` file can tell.
    ///
    /// # Errors
    /// If it cannot be read. The open scene then stays, and the interface shows the error too.
    pub fn open(
        &mut self,
        paths: impl IntoIterator<Item = PathBuf>,
        reading: Reading,
    ) -> Result<()> {
        self.import_files(
            paths.into_iter().map(|path| File { path, bytes: None }).collect(),
            reading,
        );
        self.import.as_ref().and_then(Import::error).cloned().map_or(Ok(()), Err)
    }

    /// Turns an overlay on.
    pub fn show_overlay(&mut self, overlay: Overlay) {
        self.overlays.set(overlay, true);
    }

    /// Runs one tick, whether or not it is paused.
    ///
    /// # Errors
    /// If the library refuses something that the scene asks.
    pub fn tick(&mut self) -> Result<()> {
        let start = Instant::now();
        let outcome = self.game.tick(&mut self.solver);
        self.simulating += start.elapsed();
        outcome
    }

    /// The scene that is open.
    pub fn scene(&self) -> &dyn Scene {
        &*self.game.scene
    }

    /// Where a place on the map was in the last frame.
    pub fn to_screen(&self, point: impl Into<Point>) -> Pos2 {
        self.camera.to_screen(point.into())
    }

    /// The way that is drawn from the cell or agent under the pointer.
    pub fn hovered_path(&self) -> &[Point] {
        &self.picture.hovered_path
    }

    /// How many texels of the overlay that colours cells were painted in the last frame.
    pub fn overlay_texels_painted(&self) -> usize {
        self.picture.cells.overlay.painted
    }

    /// What Save writes: the text of a Tiled map.
    pub fn to_tiled(&self) -> String {
        self.game.to_tiled(self.game.area_to_save(self.camera.view()))
    }

    /// How things stand, in one line.
    pub fn status(&self) -> String {
        let (game, stage) = (&self.game, self.game.stage());
        let mut parts = vec![format!("Tick {}", stage.ticks())];
        parts.extend(self.bar.is_paused.then(|| "paused".into()));
        parts.extend(game.scene.is_over().then(|| "finished".into()));
        parts.extend(
            game.scene
                .caption()
                .split("   ")
                .map(|part| part.trim().to_owned())
                .filter(|part| !part.is_empty()),
        );
        parts.extend((game.gestures() > 0).then(|| format!("edits: {}", game.gestures())));
        parts.join("  ·  ")
    }

    /// Runs and draws one frame.
    pub fn show(&mut self, ui: &mut Ui) {
        let (start, context) = (Instant::now(), ui.ctx().clone());
        // Ticks that the caller ran are no part of this frame.
        (self.simulating, self.game.news.repair_time) = (Duration::ZERO, Duration::ZERO);
        self.take_files(&context);
        let has_keys = self.import.is_none() && !context.egui_wants_keyboard_input();
        let shortcut = has_keys.then(|| bar::shortcut(&context)).flatten();
        let frame = egui::Frame::side_top_panel(ui.style()).inner_margin(6);
        let bar = Panel::top("bar")
            .frame(frame)
            .show(ui, |ui| ui.horizontal_wrapped(|ui| self.bar.show(ui, &self.game)).inner);
        if let Some(command) = shortcut.or(bar.inner) {
            self.attempt(|this| this.obey(command, &context));
        }
        self.show_panels(ui);
        self.apply_tuning(&context);
        let canvas = egui::Frame::NONE.fill(map::opaque(Color::PAPER));
        let repairing = egui::CentralPanel::default()
            .frame(canvas)
            .show(ui, |ui| self.show_map(ui, has_keys))
            .inner;
        self.show_import(&context);

        let simulating = self.simulating;
        self.plot.add([
            repairing,
            simulating.saturating_sub(repairing),
            start.elapsed().saturating_sub(simulating),
        ]);
        if !self.bar.is_paused {
            context.request_repaint();
        }
    }

    fn attempt(&mut self, work: impl FnOnce(&mut Self) -> Result<()>) -> bool {
        work(self).map_err(|error| self.notice = Some(Err(error.to_string()))).is_ok()
    }

    fn obey(&mut self, command: Command, context: &egui::Context) -> Result<()> {
        self.notice = None;
        match command {
            Command::Play(recipe) => self.play(Source::BuiltIn(recipe))?,
            Command::Open => files::pick(context, &self.dialogs.0),
            Command::Save => {
                let stem = self.game.source.name().split('.').next().unwrap_or_default();
                files::save(
                    context,
                    &self.dialogs.0,
                    format!("{stem}-edited.tmj"),
                    self.to_tiled(),
                );
            }
            Command::Undo => self.game.undo()?,
            Command::Redo => self.game.redo()?,
            Command::TogglePause => self.bar.is_paused ^= true,
            Command::Step => {
                self.bar.is_paused = true;
                self.tick()?;
            }
            Command::Restart => self.restart()?,
            Command::Frame(area) => self
                .game
                .stage()
                .areas()
                .get(area)
                .into_iter()
                .for_each(|&area| self.camera.frame(area)),
        }
        context.request_repaint();
        Ok(())
    }

    /// One scene's setup may be refused by another, so only the live settings carry over.
    fn play(&mut self, source: Source) -> Result<()> {
        let mut tuning = Tuning { live: self.tuning.live, ..Tuning::default() };
        tuning.setup.backend = self.solver.backend();
        self.game = Game::start(source, tuning)?;
        (self.tuning, self.picture, self.tools.selection) = (tuning, Picture::default(), None);
        self.camera.frame(self.game.stage().areas().first().copied().unwrap_or_default());
        if self.tools.tool == Tool::Goal && !self.game.has_horde_on_field() {
            self.tools.tool = Tool::Look;
        }
        Ok(())
    }

    fn restart(&mut self) -> Result<()> {
        self.tuning.setup.backend = self.solver.backend();
        let restarted = self.game.restarted(self.tuning);
        self.game = restarted.inspect_err(|_| self.tuning = self.game.tuning)?;
        (self.picture, self.owed) = (Picture::default(), 0.0);
        Ok(())
    }

    fn take_files(&mut self, context: &egui::Context) {
        let dropped =
            context.input(|input| input.raw.dropped_files.iter().map(File::from).collect());
        self.import_files(dropped, Reading::default());
        match self.dialogs.1.try_recv() {
            Ok(Outcome::Picked(files)) => self.import_files(files, Reading::default()),
            Ok(Outcome::Saved(name)) => {
                self.notice = Some(
                    name.map(|name| format!("Saved {name}")).map_err(|error| error.to_string()),
                )
            }
            Err(_) => {}
        }
    }

    fn import_files(&mut self, files: Vec<File>, reading: Reading) {
        match Import::new(files, reading) {
            Some(import) if import.has_questions() => self.import = Some(import),
            Some(import) => self.finish_import(import),
            None => {}
        }
    }

    fn finish_import(&mut self, mut import: Import) {
        self.import = import.build().and_then(|source| self.play(source)).err().map(|error| {
            import.fail(error);
            import
        });
    }

    fn show_import(&mut self, context: &egui::Context) {
        let Some(mut import) = self.import.take() else { return };
        match import.show(context) {
            Verdict::Undecided => self.import = Some(import),
            Verdict::Open => self.finish_import(import),
            Verdict::Cancel => {}
        }
    }

    fn show_panels(&mut self, ui: &mut Ui) {
        Panel::left("toolbox").resizable(false).exact_size(200.0).show(ui, |ui| {
            egui::ScrollArea::vertical().show(ui, |ui| {
                self.attempt(|this| toolbox::tools(ui, &mut this.tools, &mut this.game));
                toolbox::overlays(ui, &mut self.overlays, &mut self.game);
            });
        });
        let frame = egui::Frame::side_top_panel(ui.style()).inner_margin(8);
        Panel::bottom("status").resizable(false).frame(frame).show(ui, |ui| {
            ui.horizontal_top(|ui| {
                ui.vertical(|ui| {
                    ui.set_width((ui.available_width() - 290.0).max(120.0));
                    ui.add(egui::Label::new(RichText::new(self.status()).strong()).truncate());
                    ui.spacing_mut().interact_size.y = 14.0;
                    ui.horizontal_wrapped(|ui| legend::scene(ui, &self.game, &self.overlays));
                });
                self.plot.show(ui);
            });
        });
        if self.bar.shows_tuning(ui.ctx()) {
            let mut engine = self.solver.engine();
            Panel::right("tuning").resizable(false).exact_size(244.0).show(ui, |ui| {
                egui::ScrollArea::vertical()
                    .show(ui, |ui| tuning::show(ui, &mut self.tuning, &mut engine, &self.game));
            });
            if engine != self.solver.engine() {
                self.attempt(|this| Solver::new(engine).map(|solver| this.solver = solver));
            }
        }
        Panel::top("banner").resizable(false).frame(frame).show(ui, |ui| {
            banner::show(ui, &self.game, self.tools.tool);
            legend::overlays(ui, &self.game, &self.overlays, &self.picture, self.camera);
            banner::notice(ui, &mut self.notice);
        });
    }

    fn apply_tuning(&mut self, context: &egui::Context) {
        // Scenes with no field of their own take their costs only when they start.
        let (old, new) = (self.game.tuning, self.tuning);
        let costs = |tuning: Tuning| {
            (tuning.live.road_cost, tuning.live.mud_cost, tuning.live.hazard_weight)
        };
        if old.setup != new.setup || costs(old) != costs(new) && !self.game.has_horde_on_field() {
            if !context.input(|input| input.pointer.any_down()) {
                self.attempt(Self::restart);
            }
        } else if old.live != new.live {
            self.attempt(|this| this.game.tune(new.live));
        }
    }

    /// Gives the time that this frame's repairs took.
    fn show_map(&mut self, ui: &mut Ui, has_keys: bool) -> Duration {
        let (response, painter) =
            ui.allocate_painter(ui.available_size(), egui::Sense::click_and_drag());
        self.camera.set_screen(response.rect);
        self.attempt(|this| {
            map::take_pointer(&response, &mut this.camera, &mut this.tools, &mut this.game)
        });
        if !ui.input(|input| input.pointer.any_down()) {
            self.game.end_gesture();
        }
        self.attempt(|this| this.game.survey());
        if !self.attempt(|this| this.advance(ui.ctx(), has_keys)) {
            self.bar.is_paused = true;
        }

        let (news, pointer) = (std::mem::take(&mut self.game.news), response.hover_pos());
        let lag = if self.bar.is_paused { 0.0 } else { 1.0 - self.owed };
        self.attempt(|Self { game, camera, overlays, pipeline, picture, .. }| {
            let frame = map::Frame {
                game,
                news: &news,
                camera: *camera,
                overlays,
                pointer,
                pipeline: *pipeline,
                lag,
            };
            picture.show(ui, &painter, &frame)
        });
        self.tools.show_cursor(&painter, self.camera, &self.game, pointer);
        news.repair_time
    }

    fn advance(&mut self, context: &egui::Context, has_keys: bool) -> Result<()> {
        let (steering, elapsed) = context.input(|input| (bar::steering(input), input.stable_dt));
        self.game.steer_hero(if has_keys { steering } else { [0.0; 2] })?;
        let start = Instant::now();
        if self.bar.is_paused {
            self.game.repair(&mut self.solver)?;
            self.simulating += start.elapsed();
            return Ok(());
        }
        self.owed += f64::from(elapsed.min(0.25)) * TICKS_PER_SECOND * self.bar.pace;
        while self.owed >= 1.0 && start.elapsed() < TICK_BUDGET {
            self.owed -= 1.0;
            self.tick()?;
        }
        self.owed = self.owed.fract();
        if let Some(hero) = self.game.hero().filter(|_| has_keys && steering != [0.0; 2]) {
            self.camera.keep_in_view(hero.position());
        }
        Ok(())
    }
}
