//! A thread that plans the route under the cursor.

use super::graph::VisibilityGraph;
use super::pool::lock;
use super::route::{Route, Trip};
use crate::error::{Error, Result};
use crate::route::NoRoute;
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::thread::JoinHandle;

type Answer = (Trip, Result<Route, NoRoute>);

/// Answers the latest request on a thread of its own, and drops those that it overtook.
///
/// Call [`request`](Self::request) and [`poll`](Self::poll) every frame; neither waits for a
/// search. Dropping the worker ends its thread.
#[derive(Debug)]
pub struct RouteWorker {
    desk: Arc<Desk>,
    thread: Option<JoinHandle<()>>,
}

#[derive(Debug, Default)]
struct Desk {
    trays: Mutex<Trays>,
    changed: Condvar,
}

#[derive(Debug, Default)]
struct Trays {
    request: Option<Trip>,
    /// Takes the place of the thread's graph before the next request.
    graph: Option<Arc<VisibilityGraph>>,
    answer: Option<Answer>,
    busy: bool,
    closed: bool,
}

impl RouteWorker {
    /// Starts the thread. Where there are none, as on the web, this gives [`Error::Unavailable`].
    pub fn new(graph: impl Into<Arc<VisibilityGraph>>) -> Result<Self> {
        let (graph, desk) = (graph.into(), Arc::new(Desk::default()));
        let shared = Arc::clone(&desk);
        let builder = std::thread::Builder::new().name("wayfield-routes".into());
        let thread = builder.spawn(move || shared.serve(graph)).map_err(|_| {
            Error::Unavailable { what: "a route worker", why: "no thread could be started" }
        })?;
        Ok(Self { desk, thread: Some(thread) })
    }

    /// Answers from another graph from now on, such as a clone of one that was edited. A request that
    /// has been started is still answered from the old one.
    pub fn set_graph(&self, graph: impl Into<Arc<VisibilityGraph>>) {
        lock(&self.desk.trays).graph = Some(graph.into());
    }

    /// Asks for a route, in place of any request that has not been started.
    pub fn request(&self, trip: Trip) {
        lock(&self.desk.trays).request = Some(trip);
        self.desk.changed.notify_all();
    }

    /// Takes the newest answer that has not been taken, with the trip that it is for.
    ///
    /// A later request may be under way. So a game that asks every frame still gets answers, in
    /// order, however long each takes.
    pub fn poll(&self) -> Option<(Trip, Result<Route, NoRoute>)> {
        lock(&self.desk.trays).answer.take()
    }

    /// Waits until the latest request is answered, and then polls.
    pub fn wait(&self) -> Option<(Trip, Result<Route, NoRoute>)> {
        let at_work = |trays: &mut Trays| trays.busy || trays.request.is_some();
        let trays = self.desk.changed.wait_while(lock(&self.desk.trays), at_work);
        trays.unwrap_or_else(PoisonError::into_inner).answer.take()
    }
}

impl Desk {
    fn serve(&self, mut graph: Arc<VisibilityGraph>) {
        while let Some(trip) = self.next_request() {
            let newer = lock(&self.trays).graph.take();
            graph = newer.unwrap_or(graph);
            let answer = Some((trip, graph.route(trip)));
            let mut trays = lock(&self.trays);
            (trays.answer, trays.busy) = (answer, false);
            self.changed.notify_all();
        }
    }

    fn next_request(&self) -> Option<Trip> {
        let idle = |trays: &mut Trays| trays.request.is_none() && !trays.closed;
        let mut trays = self.changed.wait_while(lock(&self.trays), idle).ok()?;
        trays.busy = !trays.closed;
        trays.request.take().filter(|_| trays.busy)
    }
}

impl Drop for RouteWorker {
    fn drop(&mut self) {
        lock(&self.desk.trays).closed = true;
        self.desk.changed.notify_all();
        // A drop has nobody to tell if the thread panicked.
        let _ = self.thread.take().map(JoinHandle::join);
    }
}
