//! A vendor's exports, and what the core asks of its node.

use godot::prelude::*;
use ns_backpack_core::{
    Agent, Currency, CurrencyProblem, Customer, Inventory, Name, Offer, Receipt, Refusal, Vendor,
    VendorHost, VendorSettings, limits,
};
use rustc_hash::FxHashSet;

use super::offer::{NsOffer, OfferError};
use super::service::{NodeService, ServiceLink, ServiceSetup};
use super::{NsVendor, to_optional};
use crate::agent::NsBackpackAgent;
use crate::convert::{ExportedArray, from_count, to_name};
use crate::hooks::{Factor, Hook};
use crate::inventory::{NsItem, ServiceNode};
use crate::items::{ItemDefinition, NsItemFilter, catalog, compiled, edits};
use crate::script_errors;

#[derive(Debug, thiserror::Error)]
enum VendorError {
    #[error("Offer {0} is empty.")]
    EmptyOffer(usize),
    #[error("Offer {0} cannot be used: {1}.")]
    Offer(usize, OfferError),
    #[error("Two offers have the id \"{0}\".")]
    SameId(Name),
    #[error("Coin {0} of its currency is empty, or cannot be used.")]
    Coin(usize),
    #[error("Its currency cannot be used: {0}.")]
    Currency(CurrencyProblem),
    #[error("It cannot buy: {0}.")]
    Filter(String),
    #[error("It buys items, but has no currency to pay in.")]
    NoCurrency,
    #[error("Its {0} is under 0, too large, or not a number.")]
    Number(&'static str),
}

#[derive(Clone)]
pub struct VendorSetup {
    pub offers: ExportedArray<Option<Gd<NsOffer>>>,
    pub currency: ExportedArray<Option<Gd<ItemDefinition>>>,
    pub value_stat: StringName,
    pub buys: Option<Gd<NsItemFilter>>,
    pub buy_rate: f64,
    pub sell_rate: f64,
    pub resells: bool,
    pub purse: i64,
    pub purse_refill_time: f64,
}

impl Default for VendorSetup {
    fn default() -> Self {
        let core = VendorSettings::default();
        Self {
            offers: ExportedArray::default(),
            currency: ExportedArray::default(),
            value_stat: "value".into(),
            buys: None,
            buy_rate: core.buy_rate,
            sell_rate: core.sell_rate,
            resells: core.resells,
            purse: -1,
            purse_refill_time: 0.0,
        }
    }
}

impl VendorSetup {
    /// Each entry of `offers` with its id. A default id that is taken gets a number: "arrow 2".
    fn named_offers(&self) -> Vec<Option<(Name, Gd<NsOffer>)>> {
        let given =
            |offer: &Gd<NsOffer>| Some(to_name(&offer.bind().id)).filter(|it| !it.is_empty());
        let mut taken = FxHashSet::from_iter(self.offers.values().filter_map(|it| given(&it)));
        let mut name = |offer: Gd<NsOffer>| {
            let id = given(&offer).unwrap_or_else(|| {
                let plain = offer.bind().default_id();
                let numbered = (2..).map(|number| Name::from(format!("{plain} {number}")));
                let mut ids = std::iter::once(plain.clone()).chain(numbered);
                ids.find(|id| taken.insert(id.clone())).unwrap_or_default()
            });
            (id, offer)
        };
        let entries = self.offers.entries().into_iter();
        entries.map(|entry| entry.map(&mut name)).collect()
    }

    fn read_currency(&self) -> Result<Currency, VendorError> {
        let entries = self.currency.entries().into_iter().enumerate();
        let coin = |(index, it): (_, Option<_>)| {
            (it.as_ref().and_then(compiled)).ok_or(VendorError::Coin(index))
        };
        let coins = entries.map(coin).collect::<Result<Vec<_>, _>>()?;
        Currency::new(&coins, to_name(&self.value_stat)).map_err(VendorError::Currency)
    }

    fn read_offers(&self, problems: &mut Vec<VendorError>) -> Vec<Offer> {
        let (has_coins, stat) = (!self.currency.0.is_empty(), to_name(&self.value_stat));
        let (mut offers, mut ids) = (Vec::new(), FxHashSet::default());
        for (index, entry) in self.named_offers().into_iter().enumerate() {
            let offer = match entry {
                None => Err(VendorError::EmptyOffer(index)),
                Some((id, _)) if !ids.insert(id.clone()) => Err(VendorError::SameId(id)),
                Some((id, offer)) => NsOffer::to_core(&offer, id, has_coins, &stat)
                    .map_err(|error| VendorError::Offer(index, error)),
            };
            offers.extend(offer.map_err(|error| problems.push(error)));
        }
        offers
    }

    /// Without a problem, the settings have one offer for each entry of `offers`.
    fn settings(&self) -> Result<VendorSettings, Vec<VendorError>> {
        let mut problems = Vec::new();
        let currency = self.read_currency().map_err(|error| problems.push(error));
        let offers = self.read_offers(&mut problems);
        let buys = self.buys.as_ref().and_then(|filter| {
            let note = |error| problems.push(VendorError::Filter(format!("{error}")));
            filter.bind().to_core().map_err(note).ok()
        });
        if self.buys.is_some() && self.currency.0.is_empty() {
            problems.push(VendorError::NoCurrency);
        }
        for (name, number) in [
            ("buy_rate", self.buy_rate),
            ("sell_rate", self.sell_rate),
            ("purse", self.purse.max(0) as f64),
            ("purse_refill_time", self.purse_refill_time),
        ] {
            if !(0.0..=limits::MONEY as f64).contains(&number) {
                problems.push(VendorError::Number(name));
            }
        }
        let settings = VendorSettings {
            offers,
            currency: currency.unwrap_or_default(),
            buys,
            buy_rate: self.buy_rate,
            sell_rate: self.sell_rate,
            resells: self.resells,
            purse: to_optional(self.purse),
            purse_refill_time: Some(self.purse_refill_time).filter(|it| *it > 0.0),
        };
        problems.is_empty().then_some(settings).ok_or(problems)
    }

    /// The core's form of one of `offers`.
    pub fn find_offer(&self, vendor: &Vendor, offer: &Gd<NsOffer>) -> Result<Offer, Refusal> {
        let mut entries = self.offers.entries::<Gd<NsOffer>>().into_iter();
        let position = entries.position(|it| it.as_ref() == Some(offer));
        let found = position.and_then(|at| vendor.settings().offers.get(at).cloned());
        found.ok_or(Refusal::NotFound)
    }

    fn resource_of(&self, vendor: &Vendor, offer: &Offer) -> Option<Gd<NsOffer>> {
        let is_it = |it: &Offer| it.recipe.id == offer.recipe.id;
        let position = vendor.settings().offers.iter().position(is_it)?;
        self.offers.entries().into_iter().nth(position)?
    }
}

impl NsVendor {
    /// Its settings or its mistakes, whether or not it has a backpack.
    pub fn read_settings(this: &Gd<Self>) -> Result<VendorSettings, Vec<String>> {
        let setup = Self::service(this).map(|it| it.setup().clone());
        let settings = setup.unwrap_or_default().settings();
        settings.map_err(|problems| problems.iter().map(ToString::to_string).collect())
    }
}

impl ServiceSetup for VendorSetup {
    fn is_blank(&self) -> bool {
        self.offers.0.is_empty() && self.buys.is_none()
    }

    fn hash_arrays(&self) -> u64 {
        u64::from(self.offers.0.hash_u32()) << 32 | u64::from(self.currency.0.hash_u32())
    }

    fn watch(&self) -> Vec<InstanceId> {
        (self.currency.values()).for_each(|coin| catalog::note_item(&coin));
        let of_offers = self.offers.values().flat_map(|it| NsOffer::watch(&it));
        let of_filter = self.buys.as_ref().map(edits::watch);
        of_offers.chain(of_filter).collect()
    }

    fn problems(&self, _: &Inventory) -> Vec<String> {
        let problems = self.settings().err().unwrap_or_default();
        problems.iter().map(ToString::to_string).collect()
    }

    /// One that is broken is still a vendor, or players could take what lies in it.
    fn apply(&self, service: &NodeService<Self>, inventory: &Inventory) -> bool {
        let settings = self.settings();
        service.is_sound.set(settings.is_ok());
        let settings = settings.unwrap_or_default();
        inventory.station().inspect(|it| it.close());
        match inventory.vendor() {
            Some(vendor) if *vendor.settings() == settings => return false,
            Some(vendor) => vendor.configure(settings),
            None => drop(Vendor::new(inventory, settings, ServiceLink::to(inventory))),
        }
        true
    }

    /// The shop stays, and is shut.
    fn abandon(_: &Inventory, _: bool) {}

    fn check_open(service: &NodeService<Self>) -> Result<(), Refusal> {
        let is_open = service.is_present() && service.is_sound.get();
        is_open.then_some(()).ok_or(Refusal::NotAllowed)
    }
}

fn agent_of(customer: &Customer) -> Option<Gd<Node>> {
    NsBackpackAgent::node_of(&Agent::of(customer.actor.as_ref()?)?)
}

impl ServiceLink {
    fn offer_resource(self, offer: &Offer) -> Variant {
        let find = || {
            let (service, vendor) = (self.service::<VendorSetup>()?, self.inventory()?.vendor()?);
            service.setup().resource_of(&vendor, offer)
        };
        find().to_variant()
    }
}

impl VendorHost for ServiceLink {
    /// With a factor that is no number, the core refuses the deal.
    fn price_factor(&self, customer: &Customer, is_sale: bool) -> f64 {
        let Some(service) = self.service::<VendorSetup>() else {
            return f64::NAN;
        };
        let has_hook = service.script.has_hook(Hook::GetPriceFactor);
        let Some(agent) = has_hook.then(|| agent_of(customer)).flatten() else {
            return 1.0;
        };
        let arguments = || vec![agent.to_variant(), is_sale.to_variant()];
        let ask = || (service.script).call(Hook::GetPriceFactor, Factor(f64::NAN), arguments);
        match script_errors::watch(ask) {
            // A function that dies returns 0, which would give the goods away.
            (_, true) => f64::NAN,
            (factor, false) => factor.map_or(1.0, |it| it.0),
        }
    }

    fn can_buy(&self, customer: &Customer, offer: &Offer) -> Result<(), Refusal> {
        let service = self.service::<VendorSetup>().ok_or(Refusal::NotAllowed)?;
        let arguments = || vec![agent_of(customer).to_variant(), self.offer_resource(offer)];
        service.script.veto(Hook::CanBuy, arguments)
    }

    fn dealt(&self, customer: &Customer, receipt: Receipt<'_>, price: u64) {
        let Some(service) = self.service::<VendorSetup>() else {
            return;
        };
        let number = |number| from_count(number).to_variant();
        let (agent, price) = (agent_of(customer).to_variant(), number(price));
        let (offer, item, quantity) = match receipt {
            Receipt::BoughtOffer(offer, times) => (self.offer_resource(offer), None, times),
            Receipt::BoughtItem(item) => {
                let units = item.stack.quantity.units();
                (Variant::nil(), Some(NsItem::of_stack(&item.stack)), units)
            }
            Receipt::Sold(item) => {
                let item = NsItem::of_stack(&item.stack).to_variant();
                return service.script.emit("sold", &[agent, item, price]);
            }
        };
        let arguments = [agent, offer, item.to_variant(), number(quantity), price];
        service.script.emit("bought", &arguments);
    }
}
