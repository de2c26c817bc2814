//! A server and a client in memory, each with its own disk and its own copy of one body.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::Duration;

use crate::support::*;

pub const PLAYER: PeerId = PeerId(7);
const TICK: Duration = Duration::from_millis(20);

#[derive(Default)]
struct Wire {
    frames: Vec<Frame>,
    packets: Vec<Vec<u8>>,
}

impl Transport for Wire {
    fn is_ready(&self, _: PeerId) -> bool {
        true
    }

    fn send_frame(&mut self, _: PeerId, frame: Frame) {
        self.frames.push(frame);
    }

    fn send_packet(&mut self, packet: Vec<u8>) {
        self.packets.push(packet);
    }

    fn report(&mut self, problem: NetProblem) {
        panic!("{problem:?}");
    }
}

type Veto = dyn Fn(&Inventory, LoadReport) -> bool;

/// What the game is to its saver and its agent.
pub struct Program {
    pub network: Rc<Network>,
    pub veto: RefCell<Box<Veto>>,
    pub events: Events,
    pub answers: Cell<usize>,
    /// What a server sends in place of each text of a loan.
    pub false_text: RefCell<Option<Option<String>>>,
    id: Cell<PeerId>,
}

impl SaveChannel for Program {
    fn send_loadout(
        &self,
        agent: &Agent,
        target: &Inventory,
        part: LoadoutPart,
        listener: LoadoutListener,
    ) {
        self.network.send_loadout(agent, target, part, listener);
    }

    fn listen(&self, loan: LoanId, listener: Option<SaveListener>) {
        self.network.listen(loan, listener);
    }

    fn is_watched(&self, inventory: &Inventory, peer: PeerId) -> bool {
        self.network.is_watched(inventory, peer)
    }

    fn send_update(&self, peer: PeerId, mut update: SaveUpdate) {
        update.text = self.false_text.borrow().clone().unwrap_or(update.text);
        self.network.send_update(peer, update);
    }
}

struct Link(Rc<Program>);

impl SaverHost for Link {
    fn local_peer(&self) -> PeerId {
        self.0.id.get()
    }

    fn channel(&self) -> Option<Rc<dyn SaveChannel>> {
        Some(self.0.clone())
    }

    fn accept_loadout(&self, copy: &Inventory, report: LoadReport) -> Result<(), Refusal> {
        let is_accepted = self.0.veto.borrow()(copy, report);
        is_accepted.then_some(()).ok_or(Refusal::NotAllowed)
    }

    fn announce(&self, event: SaverEvent) {
        SaverHost::announce(&self.0.events, event);
    }
}

impl AgentHost for Link {
    fn announce(&self, event: AgentEvent) {
        let is_answer = matches!(event, AgentEvent::Finished(..));
        self.0
            .answers
            .update(|count| count + usize::from(is_answer));
    }
}

pub struct Peer {
    pub program: Rc<Program>,
    pub game: Game,
    pub inventory: Inventory,
    pub agent: Agent,
    pub saver: Saver,
}

impl Peer {
    /// Offline, with `file` under the key "me" and a key as its start item.
    fn new(file_owner: FileOwner, file: Option<&str>) -> Self {
        let game = Game::new(&Disk::default());
        file.iter().for_each(|text| game.plant("me", text));
        let program = Rc::new(Program {
            network: Rc::new(Network::new(Rc::new(catalog()))),
            veto: RefCell::new(Box::new(|_, _| true)),
            events: Events::default(),
            answers: Cell::default(),
            false_text: RefCell::default(),
            id: Cell::new(PeerId::SERVER),
        });
        let inventory = scripted(limited(body(), 50.0));
        give(&inventory, &KEY, 1);
        let agent = Agent::new(Link(program.clone()));
        agent.set_own(vec![inventory.clone()]);
        program
            .network
            .add_inventory(Address::of("body"), &inventory);
        program.network.add_agent(Address::of("hand"), &agent);
        let mut settings = SaverSettings::new("me");
        settings.file_owner = file_owner;
        let saver = Saver::start(&game.saves, &inventory, settings, Link(program.clone())).unwrap();
        Self {
            program,
            game,
            inventory,
            agent,
            saver,
        }
    }

    pub fn become_a(&self, role: Role) {
        let id = if role == Role::Client {
            PLAYER
        } else {
            PeerId::SERVER
        };
        self.program.id.set(id);
        script(&self.inventory).set_role(role);
        self.program.network.restart(role);
    }

    pub fn file(&self) -> Option<String> {
        self.game.saves.flush().unwrap();
        self.game.file("me")
    }

    /// The units of a definition in its file, once everything is written.
    pub fn stored(&self, definition: &Definition) -> Option<u64> {
        self.game.saves.flush().unwrap();
        self.game.stored("me", definition)
    }

    /// What its saver has told since the last call, apart from finished writes.
    pub fn news(&self) -> Vec<SaverEvent> {
        let mut events = self.program.events.take();
        events.retain(|event| *event != SaverEvent::Saved);
        events
    }
}

pub struct Pair {
    pub server: Peer,
    pub client: Peer,
    now: Cell<Duration>,
}

impl Pair {
    /// The client has not joined yet.
    pub fn new(file_owner: FileOwner, clients_file: Option<&str>) -> Self {
        let server = Peer::new(file_owner, None);
        server.agent.set_peer(PLAYER);
        Self {
            server,
            client: Peer::new(file_owner, clients_file),
            now: Cell::default(),
        }
    }

    /// The client keeps its own save, and has begun to connect.
    pub fn joining(clients_file: Option<&str>) -> Self {
        let pair = Self::new(FileOwner::Player, clients_file);
        pair.client.become_a(Role::Client);
        pair
    }

    pub fn exchange(&self) {
        self.now.update(|now| now + TICK);
        let (now, mut wire) = (self.now.get(), Wire::default());
        let [server, client] = [&self.server, &self.client].map(|it| &it.program.network);
        client.tick(now, &mut wire);
        for packet in wire.packets.drain(..) {
            server.receive_packet(PLAYER, &packet, now);
        }
        server.tick(now, &mut wire);
        wire.frames
            .into_iter()
            .for_each(|it| client.receive_frame(it));
    }

    /// Runs frames in which no save's delay passes.
    pub fn run(&self, frames: usize) {
        for _ in 0..frames {
            self.exchange();
            self.server.game.tick(Duration::ZERO);
            self.client.game.tick(Duration::ZERO);
        }
    }

    pub fn settle(&self) {
        self.run(200);
    }
}
