extends RefCounted
## Works out what the player means to do with an item. Whether it can be done, the core decides.

const NsMove := preload("move.gd")
const NsNative := preload("../native.gd")

const KINDS: Dictionary[int, NsMove.NsKind] = {
	NsMovePreview.LANDING_STAY: NsMove.NsKind.STAY,
	NsMovePreview.LANDING_JOIN: NsMove.NsKind.JOIN,
	NsMovePreview.LANDING_LOAD: NsMove.NsKind.LOAD,
}

var _agent: NsBackpackAgent
var _item: NsItem
var _quantity: int


func _init(agent: NsBackpackAgent, item: NsItem, quantity: int) -> void:
	_agent = agent
	_item = item
	_quantity = quantity


## False if the game vetoes this action of the view's agent on its item [param id], or with 0 on
## its inventory. Other refusals are worth telling the player, so they do not count.
static func is_allowed(view: NsInventoryView, action: StringName, id: int) -> bool:
	if not view.agent or Engine.is_editor_hint():
		return true
	return view.agent.check_request(action, view.inventory, id) != NsRefusal.NOT_ALLOWED


## A drop at [param location], with the pointer on the cell [param pointed].
func drop_on(target: NsInventory, location: NsLocation, pointed: NsLocation) -> NsMove:
	var plain := move_to(target, location)
	var beneath := target.get_item_at(pointed) if plain.result != OK else null
	if not beneath:
		return plain
	if beneath.id == _item.id:
		# Part of a stack that is put back on the rest goes nowhere.
		return start(NsMove.NsKind.STAY, target) if plain.is_split() else plain
	var attempts: Array[Callable] = [_mount_on, _stow_in]
	if not pointed.equals(location):
		attempts.push_front(_merge.bind(pointed))
	if pointed.slot:
		attempts.push_front(_swap_with)
	elif _is_squarely_on(beneath, location):
		attempts.append(_swap_with)
	for attempt in attempts:
		var move: NsMove = attempt.call(beneath)
		if move and move.result == OK:
			return move
		if move and _is_vague(plain.result) and not _is_vague(move.result):
			plain.result = move.result
	return plain


func move_to(target: NsInventory, location: NsLocation) -> NsMove:
	var preview: NsMovePreview
	if _agent:
		preview = _agent.preview_move(_item.inventory, _item.id, target, location, _get_part())
	else:
		preview = _item.inventory.preview_move(_item.id, target, location, _get_part())
	var move := _follow(preview, target)
	move.location = location
	return move


## Into the world. Null if the player has no means to.
func drop() -> NsMove:
	if not _agent or not _agent.can_drop():
		return null
	var move := start(NsMove.NsKind.DROP, null)
	move.result = _agent.check_request(&"drop", _item.inventory, _item.id)
	return move


## False if the item is not allowed in the target's slots, its grids or what it wears.
func is_welcome_in(target: NsInventory) -> bool:
	for parent_id in _get_root_and_worn(target):
		var move := _find_room(target, parent_id)
		if move and move.result != NsRefusal.NOT_ALLOWED:
			return true
	return _fit_slots(target, 0) != null


## A veto may allow a transfer and no move, so the game is asked about the transfer itself.
func may_transfer_to(target: NsInventory) -> bool:
	if not _agent:
		return is_welcome_in(target)
	return NsNative.check_transfer(_agent, _item, target) != NsRefusal.NOT_ALLOWED


## A move that has not been previewed.
func start(kind: NsMove.NsKind, target: NsInventory) -> NsMove:
	var move := NsMove.new()
	move.kind = kind
	move.agent = _agent
	move.item = _item
	move.quantity = _quantity
	move.target = target
	if not _agent and not (_item.inventory.can_change() and target.can_change()):
		move.result = NsRefusal.NOT_AUTHORITY
	return move


## Into an empty slot of a wearer or of what it wears, else in place of what is there.
## Null if no slot takes it.
func equip(wearers: Array[NsInventory]) -> NsMove:
	var swap: NsMove = null
	for wearer in wearers:
		for parent_id in _get_root_and_worn(wearer):
			var move := _fit_slots(wearer, parent_id)
			if move and move.result == OK and not move.other:
				return move
			if move and (not swap or (swap.result != OK and move.result == OK)):
				swap = move
	return swap


## To the first free place in what its wearer carries.
func unequip() -> NsMove:
	var inventory := _item.inventory
	var refused := start(NsMove.NsKind.PLACE, inventory)
	refused.result = NsRefusal.NO_ROOM
	for parent_id in _get_root_and_worn(inventory):
		var move := _find_room(inventory, parent_id) if parent_id != _item.id else null
		if move and move.result == OK:
			return move
		if move and not _is_vague(move.result):
			refused = move
	return refused


func _merge(beneath: NsItem, pointed: NsLocation) -> NsMove:
	var is_alike := beneath.definition == _item.definition
	var move := move_to(beneath.inventory, beneath.location if is_alike else pointed)
	return move if move.result != OK or move.receiver else null


func _mount_on(host: NsItem) -> NsMove:
	var move := _fit_slots(host.inventory, host.id)
	if move:
		move.kind = NsMove.NsKind.MOUNT
		move.receiver = host
	return move


func _stow_in(container: NsItem) -> NsMove:
	if _item.location.parent_id == container.id:
		return null
	var move := _find_room(container.inventory, container.id)
	if move:
		move.kind = NsMove.NsKind.STOW
		move.receiver = container
	return move


func _swap_with(other: NsItem) -> NsMove:
	var move := start(NsMove.NsKind.SWAP, other.inventory)
	if move.is_split():
		return null
	move.other = other
	move.location = other.location
	if _agent:
		move.result = _agent.check_swap(_item.inventory, _item.id, other.inventory, other.id)
	elif move.result == OK:
		move.result = _item.inventory.check_swap(_item.id, other.inventory, other.id)
	return move


## The best of a parent's named slots: an empty one, then a swap, then a telling refusal.
func _fit_slots(target: NsInventory, parent_id: int) -> NsMove:
	var best: NsMove = null
	for slot in target.get_slot_names(parent_id):
		var location := NsLocation.in_slot(parent_id, slot)
		var occupant := target.get_item_at(location)
		var move := _swap_with(occupant) if occupant else move_to(target, location)
		if not move or move.result in [NsRefusal.NOT_ALLOWED, NsRefusal.INVALID, NsRefusal.CYCLE]:
			continue
		if move.result == OK and not occupant:
			return move
		if not best or (best.result != OK and move.result == OK):
			best = move
	return best


## To where the core would put it on a parent's grids. Null if it has none.
func _find_room(target: NsInventory, parent_id: int) -> NsMove:
	if target.get_grid_sizes(parent_id).is_empty():
		return null
	if _agent:
		return _follow(
			_agent.preview_stow(_item.inventory, _item.id, target, parent_id, _get_part()), target
		)
	return _follow(_item.inventory.preview_stow(_item.id, target, parent_id, _get_part()), target)


func _follow(preview: NsMovePreview, target: NsInventory) -> NsMove:
	var move := start(NsMove.NsKind.PLACE, target)
	move.kind = KINDS.get(preview.landing, NsMove.NsKind.PLACE)
	move.location = preview.location
	move.arriving = preview.quantity
	move.receiver = target.get_item(preview.receiver_id)
	if move.result == OK:
		move.result = preview.result
	return move


## The quantity as the previews take it.
func _get_part() -> int:
	return _quantity if _quantity < _item.quantity else 0


## On a grid, only items of one size swap: any other would land away from its preview.
func _is_squarely_on(other: NsItem, location: NsLocation) -> bool:
	var is_list := location.parent_id == 0 and location.grid == 0
	if is_list and not other.inventory.has_shapes():
		return true
	var is_aligned := other.location.position == location.position
	return is_aligned and other.size == _item.definition.get_size(location.rotation)


func _get_root_and_worn(inventory: NsInventory) -> Array[int]:
	var parents: Array[int] = [0]
	for slot in inventory.get_slot_names(0):
		var worn := inventory.get_item_at(NsLocation.in_slot(0, slot))
		if worn:
			parents.append(worn.id)
	return parents


func _is_vague(result: int) -> bool:
	return result in [NsRefusal.NO_ROOM, NsRefusal.INVALID]
