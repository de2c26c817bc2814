@tool
extends RefCounted
## The only script of the UI that calls the private methods of the Rust classes.
##
## Every agent here may be null. The rules are in the core's [code]access/drop_plan[/code].

const NsPlan := preload("moves/plan.gd")


## A drop with the item's corner at [param location] and the pointer on the cell [param pointed].
static func plan_drop_on(
	agent: NsBackpackAgent,
	item: NsItem,
	quantity: int,
	target: NsInventory,
	location: NsLocation,
	pointed: NsLocation
) -> NsPlan:
	var fields := NsBackpackAgent._plan_drop_on(
		agent, item.inventory, item.id, quantity, target, location, pointed
	)
	return _read_plan(fields, agent, item, quantity)


## Null if the player has no means to drop things into the world.
static func plan_drop_to_world(agent: NsBackpackAgent, item: NsItem, quantity: int) -> NsPlan:
	if not agent or not agent.can_drop():
		return null
	var fields := NsBackpackAgent._plan_drop_to_world(agent, item.inventory, item.id, quantity)
	return _read_plan(fields, agent, item, quantity)


## Splits [param quantity] off, to a free place in the same inventory.
static func plan_set_aside(agent: NsBackpackAgent, item: NsItem, quantity: int) -> NsPlan:
	var fields := NsBackpackAgent._plan_set_aside(agent, item.inventory, item.id, quantity)
	return _read_plan(fields, agent, item, quantity)


## Whether the named [param slot] would take the item, alone or in place of what is there.
static func is_welcome_in(
	agent: NsBackpackAgent, item: NsItem, quantity: int, target: NsInventory, slot: NsLocation
) -> bool:
	return NsBackpackAgent._is_welcome_in(agent, item.inventory, item.id, quantity, target, slot)


## Those of the items [param ids] that it would join, load, attach to or go into.
static func find_welcoming(
	agent: NsBackpackAgent, item: NsItem, quantity: int, target: NsInventory, ids: PackedInt64Array
) -> PackedInt64Array:
	return NsBackpackAgent._find_welcoming(agent, item.inventory, item.id, quantity, target, ids)


## Null if no slot takes it.
static func plan_equip(agent: NsBackpackAgent, item: NsItem, wearers: Array[NsInventory]) -> NsPlan:
	var fields := NsBackpackAgent._plan_equip(agent, item.inventory, item.id, wearers)
	return _read_plan(fields, agent, item, item.quantity)


static func plan_unequip(agent: NsBackpackAgent, item: NsItem) -> NsPlan:
	var fields := NsBackpackAgent._plan_unequip(agent, item.inventory, item.id)
	return _read_plan(fields, agent, item, item.quantity)


## Null if there is no other inventory among [param targets].
static func plan_transfer(
	agent: NsBackpackAgent, item: NsItem, targets: Array[NsInventory]
) -> NsPlan:
	var fields := NsBackpackAgent._plan_transfer(agent, item.inventory, item.id, targets)
	return _read_plan(fields, agent, item, item.quantity)


static func plan_sort(
	agent: NsBackpackAgent, target: NsInventory, parent_id: int, mode: int
) -> NsPlan:
	return _wrap(agent, NsBackpackAgent._plan_sort(agent, target, parent_id, mode))


## Sorts [param count] of the numbered slots, or with 0 all, from [param first] on.
static func plan_sort_range(
	agent: NsBackpackAgent, target: NsInventory, mode: int, first: int, count: int
) -> NsPlan:
	if agent:
		return _wrap(agent, agent.request_sort_with.bind(target, 0, mode, false, first, count))
	return _wrap_change(target, target.sort_with.bind(0, mode, false, first, count))


static func plan_reload(agent: NsBackpackAgent, gun: NsItem) -> NsPlan:
	return _wrap(agent, NsBackpackAgent._plan_reload(agent, gun.inventory, gun.id), gun.id)


static func plan_unload(agent: NsBackpackAgent, item: NsItem) -> NsPlan:
	return _wrap(agent, NsBackpackAgent._plan_unload(agent, item.inventory, item.id), item.id)


static func plan_fold(agent: NsBackpackAgent, item: NsItem, is_folded: bool) -> NsPlan:
	return _wrap(agent, NsBackpackAgent._plan_set_folded(agent, item.inventory, item.id, is_folded))


static func plan_pin(agent: NsBackpackAgent, item: NsItem, is_pinned: bool) -> NsPlan:
	return _wrap(agent, NsBackpackAgent._plan_set_pinned(agent, item.inventory, item.id, is_pinned))


## An action of the game's own. Null with no agent, since it is the agent that handles those.
static func plan_action(agent: NsBackpackAgent, action: StringName, item: NsItem) -> NsPlan:
	if not agent:
		return null
	return _wrap(agent, agent.request_action.bind(action, item.inventory, item.id), item.id)


static func offers_transfer(
	agent: NsBackpackAgent, item: NsItem, targets: Array[NsInventory]
) -> bool:
	return NsBackpackAgent._offers_transfer(agent, item.inventory, item.id, targets)


static func offers_split(agent: NsBackpackAgent, item: NsItem, targets: Array[NsInventory]) -> bool:
	return NsBackpackAgent._offers_split(agent, item.inventory, item.id, targets)


## False if the game vetoes this action on the item [param id], or with 0 on the inventory. Other
## refusals are worth telling the player, so they do not count.
static func offers_action(
	agent: NsBackpackAgent, action: StringName, inventory: NsInventory, id: int
) -> bool:
	if not agent or Engine.is_editor_hint():
		return true
	return agent.check_request(action, inventory, id) != NsRefusal.NOT_ALLOWED


## Whether the player can only look at it: a side of a trade, or the goods of a vendor.
static func is_for_show(agent: NsBackpackAgent, inventory: NsInventory) -> bool:
	if agent and NsVendor.of(inventory):
		return inventory not in agent.get_inventories()
	return inventory.backpack is NsTrade


## What the player sees of [param inventory]: the predicted copy, where there is one.
static func get_shown(agent: NsBackpackAgent, inventory: NsInventory) -> NsInventory:
	return NsBackpackAgent._get_shown(agent, inventory) if agent and inventory else inventory


## The ids of a parent's items, or with [param is_deep] of all that is inside it too.
static func list_ids(inventory: NsInventory, parent_id: int, is_deep: bool) -> PackedInt64Array:
	var ids := PackedInt64Array()
	for slot in inventory.get_slot_names(parent_id):
		var worn := inventory.get_item_at(NsLocation.in_slot(parent_id, slot))
		if worn:
			ids.append(worn.id)
	var sizes := inventory.get_grid_sizes(parent_id)
	for grid in sizes.size():
		ids.append_array(inventory._get_ids_in(parent_id, grid, Rect2i(Vector2i.ZERO, sizes[grid])))
	if is_deep:
		for id in ids.duplicate():
			ids.append_array(list_ids(inventory, id, true))
	return ids


## The items that cover any of these cells of a grid.
static func get_ids_in(
	inventory: NsInventory, parent_id: int, grid: int, cells: Rect2i
) -> PackedInt64Array:
	return inventory._get_ids_in(parent_id, grid, cells)


## What the item's affixes add to a stat, without their percentages.
static func get_rolled_flat(item: NsItem, stat: StringName) -> float:
	return item._get_rolled_flat(stat)


## What wearing the item does to the wearer's total of each stat.
static func get_wearer_modifiers(item: NsItem) -> Array[NsStatModifier]:
	return item._get_wearer_modifiers()


## Rises when the catalog learns of a definition.
static func get_catalog_revision() -> int:
	return NsCatalog._get_revision()


## Definitions of every shape that is worn in each slot, without loading the others.
static func get_catalog_samples() -> Array[ItemDefinition]:
	return NsCatalog._get_samples()


## An inventory with the start items of [param backpack], for the editor to show.
static func preview_start_items(backpack: Node) -> NsInventory:
	return backpack.call(&"_preview_start_items")


## The mistakes in a filter, preset, affix, rarity, recipe or loot table.
static func find_problems(resource: Resource) -> PackedStringArray:
	return NsCatalog._find_problems(resource)


## An empty review of the project. Its class is internal, so its methods are called by name.
static func start_review() -> RefCounted:
	return NsCatalog._start_review()


## What a property of a class holds names of, such as [code]"tag"[/code]. Empty if it holds none.
static func get_name_kind(type: String, property: String) -> String:
	return NsCatalog._get_name_kind(type, property)


## For each definition, the chance that one roll gives any of it.
static func get_loot_odds(table: NsLootTable, context: Dictionary) -> Dictionary:
	return NsCatalog._get_loot_odds(table, context)


static func _wrap(agent: NsBackpackAgent, request: Callable, subject_id := 0) -> NsPlan:
	var plan := NsPlan.new()
	plan.subject_id = subject_id
	plan.agent = agent
	plan.request = request
	return plan


# A view of a replica may be there only to be looked at, which is no mistake to be logged.
static func _wrap_change(inventory: NsInventory, change: Callable) -> NsPlan:
	var plan := _wrap(null, change)
	if not inventory.can_change():
		plan.result = NsRefusal.NOT_AUTHORITY
	return plan


static func _read_plan(
	fields: Dictionary, agent: NsBackpackAgent, item: NsItem, quantity: int
) -> NsPlan:
	if fields.is_empty():
		return null
	var request: Callable = fields["request"]
	var plan := _wrap(agent, request)
	plan.result = fields["result"]
	plan.item = item
	plan.kind = NsPlan.NsKind[fields["kind"]]
	plan.quantity = quantity
	plan.arriving = fields["units"]
	plan.target = fields["target"]
	plan.location = fields["location"]
	plan.receiver_id = fields["receiver_id"]
	plan.subject_id = plan.receiver_id if plan.kind == NsPlan.NsKind.LOAD else item.id
	return plan
