extends NsBackpack
## What a character wears, and four pockets. It begins with a kit, which a save then replaces.

## Worn or stowed, in this order.
@export var kit: Array[NsItemPreset] = []


func _ready() -> void:
	_hand_out_kit()


# A plain backpack would give a rifle one slot too.
func _can_accept(item: ItemDefinition, _slot_index: int) -> bool:
	return item.get_size() == Vector2i.ONE


func _hand_out_kit() -> void:
	if can_change():
		for preset in kit:
			inventory.add_preset(preset)


func _is_kept_on_death(item: NsItem) -> bool:
	var container := item.definition.find_fragment(NsContainerFragment) as NsContainerFragment
	return container != null and container.kept_on_death


# A death leaves a save with nothing but the secure case, which has replaced the kit.
func _on_save_loaded(_report: NsLoadReport) -> void:
	if inventory.get_children(0).all(_is_kept_on_death):
		_hand_out_kit()
