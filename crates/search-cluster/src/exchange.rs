//! The timely dataflow that joins the workers. In each round, every worker sends one message to
//! every worker, and timely says when all have arrived.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use timely::communication::{Allocator, Push};
use timely::container::CapacityContainerBuilder;
use timely::dataflow::channels::pushers::exchange::Distributor;
use timely::dataflow::channels::{Message as Envelope, pact};
use timely::dataflow::operators::generic::Operator;
use timely::dataflow::operators::{Input, Probe};
use timely::dataflow::{InputHandle, ProbeHandle};
use timely::progress::Stamp;
use timely::worker::Worker;

use crate::halt::{Departure, FirstHalt, Halt, Result};
use crate::identity::encode;
use crate::packed::Batch;

/// How long a waiting worker sleeps before it looks for a halt.
const NAP: Duration = Duration::from_millis(10);

#[derive(Clone, Serialize, Deserialize)]
enum Message {
    Round { round: u64, from: usize, report: Vec<u8>, batch: Batch },
    Leaving(Departure),
}

/// A message, after the worker that it is for.
type Addressed = (usize, Message);

/// Sends each message at once. timely's own exchange would keep a buffer for each two workers.
struct Unbuffered;

impl Distributor<Vec<Addressed>> for Unbuffered {
    fn partition<T: Clone, P: Push<Envelope<T, Vec<Addressed>>>>(
        &mut self,
        messages: &mut Vec<Addressed>,
        stamp: &Stamp<T>,
        workers: &mut [P],
    ) {
        for (to, message) in messages.drain(..) {
            Envelope::push_at(&mut vec![(to, message)], stamp.clone(), &mut workers[to]);
        }
    }

    fn flush<T: Clone, P: Push<Envelope<T, Vec<Addressed>>>>(&mut self, _: &Stamp<T>, _: &mut [P]) {
    }
}

#[derive(Default)]
struct Inbox {
    /// Of the rounds that this worker has not yet ended.
    messages: Vec<Message>,
    departure: Option<Departure>,
}

pub struct Exchange<'a> {
    input: InputHandle<u64, CapacityContainerBuilder<Vec<Addressed>>>,
    probe: ProbeHandle<u64>,
    inbox: Rc<RefCell<Inbox>>,
    /// The number of rounds that this worker has ended.
    received: u64,
    worker: Worker,
    halt: &'a FirstHalt,
}

impl<'a> Exchange<'a> {
    pub fn new(allocator: Allocator, halt: &'a FirstHalt) -> Self {
        // Without a clock, timely spins where it should sleep.
        let mut worker = Worker::new(Default::default(), allocator, Some(Instant::now()));
        let (mut input, probe) = (InputHandle::new(), ProbeHandle::new());
        let inbox = Rc::<RefCell<Inbox>>::default();
        let arrivals = Rc::clone(&inbox);
        worker.dataflow(|scope| {
            let route = pact::DistributorPact(|_| Unbuffered);
            let messages = scope.input_from(&mut input);
            let received = messages.unary::<CapacityContainerBuilder<Vec<()>>, _, _, _>(
                route,
                "Receive",
                |_, _| {
                    move |input, _| {
                        let mut inbox = arrivals.borrow_mut();
                        input.for_each(|_, messages| {
                            for (_, message) in messages.drain(..) {
                                match message {
                                    Message::Leaving(news) => {
                                        _ = inbox.departure.get_or_insert(news)
                                    }
                                    message => inbox.messages.push(message),
                                }
                            }
                        });
                    }
                },
            );
            received.probe_with(&probe);
        });
        Self { input, probe, inbox, received: 0, worker, halt }
    }

    /// This worker's number, among those of all processes.
    pub fn index(&self) -> usize {
        self.worker.index()
    }

    pub fn workers(&self) -> usize {
        self.worker.peers()
    }

    /// Starts a round: sends each worker its batch, and this worker's `report`.
    pub fn send(&mut self, report: &impl Serialize, batches: Vec<Batch>) -> Result<()> {
        self.check()?;
        let (round, from, report) = (*self.input.time(), self.index(), encode(report));
        let message = |batch| Message::Round { round, from, report: report.clone(), batch };
        self.send_messages(batches.into_iter().map(message));
        self.poll()
    }

    /// Ends the oldest round that was started: what each worker sent here, in their order.
    pub fn receive<R: DeserializeOwned>(&mut self) -> Result<Vec<(R, Batch)>> {
        let decode = |(report, batch): (Vec<u8>, _)| match postcard::from_bytes(&report) {
            Ok(report) => Ok((report, batch)),
            Err(_) => Err(Halt::setup("the processes are out of step".into())),
        };
        self.receive_bytes()?.into_iter().map(decode).collect()
    }

    /// A round without states: every worker's `report`, in their order.
    pub fn gather<R: Serialize + DeserializeOwned>(&mut self, report: &R) -> Result<Vec<R>> {
        self.send(report, vec![Batch::default(); self.workers()])?;
        Ok(self.receive()?.into_iter().map(|(report, _)| report).collect())
    }

    fn receive_bytes(&mut self) -> Result<Vec<(Vec<u8>, Batch)>> {
        let round = self.received;
        self.received += 1;
        while self.probe.less_equal(&round) {
            self.check()?;
            self.worker.step_or_park(Some(NAP));
        }
        let mut arrived = vec![Default::default(); self.workers()];
        let is_due = |message: &mut Message| matches!(message, Message::Round { round: due, .. } if *due == round);
        for message in self.inbox.borrow_mut().messages.extract_if(.., is_due) {
            if let Message::Round { from, report, batch, .. } = message {
                arrived[from] = (report, batch);
            }
        }
        Ok(arrived)
    }

    /// Sends the workers a message each, and ends this worker's part in the round.
    fn send_messages(&mut self, messages: impl Iterator<Item = Message>) {
        self.input.send_batch(&mut messages.enumerate().collect());
        self.input.advance_to(self.input.time() + 1);
    }

    /// Fails if the job has halted, here or elsewhere. Long work between rounds calls it often.
    pub fn poll(&mut self) -> Result<()> {
        self.worker.step();
        self.check()
    }

    /// As `poll`, without looking for new messages.
    pub fn check(&self) -> Result<()> {
        self.halt.check()?;
        self.inbox.borrow_mut().departure.take().map_or(Ok(()), |news| Err(Halt::Peer(news)))
    }

    /// Tells every worker why this one leaves. It never steps again, so timely tells nobody that
    /// the round is complete.
    pub fn leave(mut self, departure: Departure) {
        self.send_messages(std::iter::repeat_n(Message::Leaving(departure), self.workers()));
    }
}
