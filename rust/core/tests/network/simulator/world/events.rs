//! What the game itself does on the server: bodies, chests and supplies come and go.

use std::cell::RefCell;
use std::rc::Rc;

use ns_backpack_core::*;

use super::item_events::secure_case;
use super::timing::MEAL_SECONDS;
use super::{CHESTS, Ledger, Player, VAULT, World};
use crate::common::*;
use crate::harness::*;
use crate::simulator::secrets::{SECRET_IDS, SECRET_KEY};

const METERS: u8 = 8;

impl World<'_> {
    pub(super) fn walk(&mut self, seat: usize) {
        let name = body_name(seat);
        if let Some(body) = self.server.find(&name) {
            let position = self.rng.u8(..=METERS).into();
            node(&body).position.set(position);
            hand(&self.server.agent(&name)).position.set(position);
        }
    }

    pub(super) fn die_or_revive(&mut self, seat: usize) {
        let agent = self.server.agents.borrow().get(&body_name(seat)).cloned();
        match agent {
            Some(agent) if !agent.is_alive() => agent.set_alive(true),
            Some(agent) if self.rng.u8(..4) == 0 => {
                agent.set_alive(false);
                self.tally.count("death");
            }
            _ => {}
        }
    }

    /// The body stays, alive or dead, or is freed.
    pub(super) fn leave(&mut self, seat: usize) {
        let Some(mut player) = self.seats[seat].take_if(|it| it.is_client()) else {
            return;
        };
        // Without its placeholders, a replica shows what the server never did.
        player.peer.listen(|_, _| {});
        self.game.disconnect(&player.peer);
        self.game.tick(&player.peer);
        player.take_signals(self.tally);
        player.assert_answered();
        player.assert_no_placeholders();
        self.tally.count("disconnect");
        match self.rng.u8(..3) {
            0 => {
                self.carry_case_on(&player.name);
                self.free(&player.name);
            }
            fate => self.server.agent(&player.name).set_alive(fate == 1),
        }
    }

    pub(super) fn join(&mut self, seat: usize, host: Option<Rc<Peer>>) {
        if self.seats[seat].is_some() {
            return;
        }
        let (name, peer) = (body_name(seat), host.unwrap_or_else(|| self.game.connect()));
        if self.server.find(&name).is_none() {
            let body = (self.server).add_player(&name, limited(geared_body(), 30.0), peer.id);
            for definition in [&PACK, &ROUND, &COIN, &GREAVES, &STIFF_MAGAZINE] {
                self.supply(&body, definition);
            }
            self.arm(&body);
            for kit in [secure_case(), self.rng.choice(kits()).unwrap()] {
                self.supply_kit(&body, &kit);
            }
            body.set_search_seconds([0.0, 0.05][seat % 2]);
            let agent = self.server.agent(&name);
            agent.set_max_open(1 + seat % 3);
            hand(&agent).action_seconds.set(MEAL_SECONDS);
            let (ledger, meals, eater) = (self.ledger.clone(), self.meals.clone(), name.clone());
            hand(&agent).on_action(move |_, portion, _| {
                meals.borrow_mut().push(eater.clone());
                eat(portion, &ledger)
            });
            self.touched.insert(name.clone());
        }
        self.server.agent(&name).set_peer(peer.id);
        peer.capacity.set(self.capacity);
        self.seats[seat] = Some(Player::new(name, peer, self.interest));
        self.tally.count("join");
    }

    pub(super) fn build_chest(&mut self, number: usize) {
        let name = chest_name(number);
        let chest = self.server.add_inventory(&name, grid(5, 4));
        if number > 0 {
            chest.set_visibility(Visibility::Viewers);
        }
        chest.set_search_seconds([0.0, 0.0, 0.03, 0.3][number]);
        node(&chest).position.set(self.rng.u8(..=METERS).into());
        for _ in 0..5 {
            let definition = self.rng.choice(definitions()).unwrap();
            self.supply(&chest, &definition);
        }
        let kit = self.rng.choice(kits()).unwrap();
        self.supply_kit(&chest, &kit);
        self.touched.insert(name);
    }

    pub(super) fn build_vault(&mut self) {
        let vault = self.server.add_inventory(VAULT, grid(6, 6));
        vault.set_search_seconds(1e9);
        node(&vault).position.set((METERS / 2).into());
        node(&vault).next_id.set(Some(SECRET_IDS));
        let secret = |preset| Preset {
            data: data(SECRET_KEY, 1),
            ..preset
        };
        let kits = [
            Preset::new(&CONTRABAND, 4),
            holding(&CONTRABAND_BOX, vec![secret(Preset::new(&MAGAZINE, 1))]),
            Preset::new(&ROUND, 9),
            scoped_carbine(),
        ];
        for kit in kits {
            self.supply_kit(&vault, &secret(kit));
        }
        node(&vault).next_id.set(None);
        self.touched.insert(VAULT.into());
    }

    /// A new chest at the address of the old.
    pub(super) fn rebuild_chest(&mut self) {
        let number = self.rng.usize(..CHESTS);
        self.free(&chest_name(number));
        self.build_chest(number);
    }

    /// What game code does on the server.
    pub(super) fn meddle(&mut self) {
        let name = self.rng.choice(self.server.names()).unwrap();
        let inventory = self.server.inventory(&name);
        let id = (self.rng.choice(inventory.tree().items())).map_or(ROOT, |item| item.id);
        match self.rng.u8(..12) {
            0 => inventory.set_lootable(self.rng.u8(..4) > 0),
            1 if self.rng.u8(..3) == 0 => inventory.set_visibility(Visibility::All),
            1 => inventory.set_visibility(Visibility::Viewers),
            2 | 3 => drop(inventory.set_data(id, self.rng.choice(&self.data).unwrap().clone())),
            4 => {
                let mut layout = inventory.tree().layout().clone();
                layout.fittings.max_weight = Weight::limit(self.rng.u8(20..60).into());
                layout.fittings.spoil_rate = (f64::from(self.rng.u8(..4)) / 2.0).into();
                inventory.set_layout(layout).unwrap();
            }
            5 => drop(
                self.rng
                    .choice(self.server.agents.borrow().values())
                    .map(|it| it.open(&inventory)),
            ),
            6 | 7 => self.arm(&inventory),
            8 => inventory.reset_search(),
            9 => {
                let definition = self.rng.choice([&GREAVES, &STIFF_MAGAZINE]).unwrap();
                self.supply(&inventory, definition);
            }
            _ => {
                let definition = self.rng.choice(definitions()).unwrap();
                self.supply(&inventory, &definition);
            }
        }
    }

    /// A rifle if it has none, and a magazine with rounds.
    fn arm(&mut self, inventory: &Inventory) {
        if total(inventory, &RIFLE) == 0 {
            self.supply(inventory, &RIFLE);
        }
        self.supply(inventory, &MAGAZINE);
        let newest = inventory
            .tree()
            .stacks(&MAGAZINE)
            .max_by_key(|it| it.id)
            .cloned();
        if newest.is_some_and(|it| inventory.add_at(stack(&TRACER, 3), &it.location).is_ok()) {
            self.ledger.borrow_mut().expect(&TRACER, 3);
        }
    }

    pub(super) fn supply(&mut self, inventory: &Inventory, definition: &Definition) {
        let units = self.rng.u64(1..=definition.max_stack.units());
        let added = inventory.add(definition, &Data::default(), units);
        (self.ledger.borrow_mut()).expect(definition, added.unwrap_or(0) as i64);
    }

    pub(super) fn free(&mut self, name: &Name) {
        self.ledger.borrow_mut().write_off(name);
        match &mut self.seats[0] {
            Some(host) if !host.is_client() => host.unload(name),
            _ => self.server.free(name),
        }
        self.touched.insert(name.clone());
    }

    pub(super) fn world_items(&self) -> Vec<Name> {
        let mut names = self.server.names();
        names.retain(|name| name.starts_with("ground"));
        names
    }
}

fn body_name(seat: usize) -> Name {
    format!("body{seat}").into()
}

pub(super) fn chest_name(number: usize) -> Name {
    format!("chest{number}").into()
}

/// The game's own action, which destroys one unit of the item's kind.
fn eat(portion: Option<&Portion>, ledger: &RefCell<Ledger>) -> Outcome {
    let Some((inventory, item)) = portion.and_then(|portion| portion.origin.as_ref()) else {
        return Refusal::Invalid.into();
    };
    let is_kept = |it: &Item| inventory.tree().is_kept_on_death(it.id);
    if inventory.tree().stacks(item.definition()).any(is_kept) {
        return Refusal::NotAllowed.into();
    }
    let eaten = inventory.consume(item.definition(), 1);
    (ledger.borrow_mut()).expect(item.definition(), -i64::from(eaten.is_ok()));
    eaten.into()
}
