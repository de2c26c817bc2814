//! A station's queue. An order brings its ingredients along, and takes them back if it is cancelled.

use super::Station;
use crate::commit::Inventory;
use crate::economy::recipe::{Need, Pick};
use crate::economy::{Pantry, Recipe, RecipeBook};
use crate::item::{Item, ItemId};
use crate::limits;
use crate::refusal::{Refusal, require};
use crate::rules::Destination;
use crate::tree::{Order, Work};

/// A tool goes into the station too, but takes no pin and no loose contents along.
fn may_bring(source: &Inventory, item: &Item) -> bool {
    let is_part = |it: &&Item| it.location.is_mount() && !it.stack.is_pinned();
    !item.stack.is_pinned() && source.tree().contents(item.id).iter().all(is_part)
}

impl Station {
    /// Queues a recipe, and moves what the input lacks for it there from the `sources`. Gives the
    /// order's id.
    pub fn order(
        &self,
        recipe: &Recipe,
        times: u64,
        sources: &[Inventory],
    ) -> Result<u64, Refusal> {
        self.order_from(recipe, times, recipe.pantry(sources))
    }

    pub(crate) fn order_from(
        &self,
        recipe: &Recipe,
        times: u64,
        mut pantry: Pantry,
    ) -> Result<u64, Refusal> {
        let (settings, book) = (self.settings(), self.service.host.recipes());
        let is_for_it = recipe.station == settings.kind && book.find(&recipe.id) == Some(recipe);
        let can_work = settings.problems(&self.inventory.tree()).is_empty();
        require(
            is_for_it && can_work && !settings.is_automatic,
            Refusal::NotAllowed,
        )?;
        self.inventory.change(|| {
            let mut work = self.work_to_change(&book);
            require(work.orders.len() < limits::ORDERS, Refusal::NoRoom)?;
            let is_in_input = |inventory: &Inventory, item: &Item| {
                *inventory == self.inventory
                    && item.location.is_on_grid(ItemId::ROOT, settings.input_grid)
            };
            pantry.retain(|inventory, item| {
                !is_in_input(inventory, item) && may_bring(inventory, item)
            });
            let (input, mut needs) = (self.input(), recipe.needs(times)?);
            needs.extend(Self::covered_needs(&work.orders, &book, &input));
            let pantry = input.followed_by(pantry);
            let input = Destination::on_grid(&self.inventory, settings.input_grid);
            for Pick { supply, units, .. } in pantry.choose(&needs, 0)? {
                if !is_in_input(&supply.inventory, &supply.item) {
                    input.take(&supply.inventory, supply.item.id, Some(units))?;
                }
            }
            let id = work.last_order.wrapping_add(1);
            let recipe = recipe.id.clone();
            work.orders.push(Order { id, recipe, times });
            self.write(Work {
                last_order: id,
                ..work
            })
            .and(Ok(id))
        })
    }

    /// Takes an order off the queue, and moves its unspent ingredients to `refund_to`. What finds no
    /// room there stays in the input.
    pub fn cancel(&self, id: u64, refund_to: &[Inventory]) -> Result<(), Refusal> {
        let book = self.service.host.recipes();
        self.inventory.change(|| {
            let mut work = self.work_to_change(&book);
            let position = work.orders.iter().position(|order| order.id == id);
            let order = work.orders.remove(position.ok_or(Refusal::NotFound)?);
            if position == Some(0) {
                work.stop_at(self.inventory.now(), self.needs_fuel());
                work.abandon();
                work.wait_until(self.inventory.now());
            }
            if let Some(recipe) = book.find(&order.recipe) {
                self.refund(recipe, order.times, &work.orders, &book, refund_to);
            }
            self.write(work)
        })
    }

    fn refund(
        &self,
        recipe: &Recipe,
        times: u64,
        others: &[Order],
        book: &RecipeBook,
        targets: &[Inventory],
    ) {
        let input = self.input();
        let kept = Self::covered_needs(others, book, &input);
        // Some of its ingredients may have been taken, and a tool may serve the other orders.
        let is_refunded = |need: &Need| need.ingredient.is_consumed() || others.is_empty();
        let own: Vec<_> = recipe
            .needs(times)
            .into_iter()
            .flatten()
            .filter(is_refunded)
            .collect();
        for Pick { supply, units, .. } in input.choose_what_there_is(&kept, &own) {
            let mut left = units;
            for target in targets.iter().filter(|it| **it != self.inventory) {
                left -= self
                    .inventory
                    .transfer(supply.item.id, Some(left), target)
                    .unwrap_or(0);
            }
        }
    }

    /// With the time that it has waited, which a write would otherwise count as worked.
    fn work_to_change(&self, book: &RecipeBook) -> Work {
        let now = self.inventory.now();
        let mut work = self.rechecked(self.work(), self.service.recheck.get(), book, now);
        work.wait_until(now);
        work
    }

    pub(super) fn consumed_by<'a>(orders: &[Order], book: &'a RecipeBook) -> Vec<Need<'a>> {
        let needs = |order: &Order| book.find(&order.recipe)?.needs(order.times).ok();
        let needs = orders
            .iter()
            .take(limits::ORDERS)
            .filter_map(needs)
            .flatten();
        needs.filter(|need| need.ingredient.is_consumed()).collect()
    }

    /// What these orders hold of the input. Nobody is made to pay for what was looted from them.
    fn covered_needs<'a>(orders: &[Order], book: &'a RecipeBook, input: &Pantry) -> Vec<Need<'a>> {
        let mut needs = Self::consumed_by(orders, book);
        let picks = input.choose_what_there_is(&[], &needs);
        needs
            .iter_mut()
            .for_each(|need| (need.units, need.times) = (0, 1));
        picks
            .iter()
            .for_each(|pick| needs[pick.need].units += pick.units);
        needs
    }
}
