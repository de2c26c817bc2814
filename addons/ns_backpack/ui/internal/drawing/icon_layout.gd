@tool
extends RefCounted
## Shares an item's unrotated box between its own icon and those of the parts that enlarge it.


## Each entry is a texture and its [Rect2], in cells. It is empty for an item that has its
## definition's own size and no part that sticks out.
static func arrange(item: NsItem, holder: NsInventory) -> Array[Array]:
	var whole := Rect2(Vector2.ZERO, item.get_size_at(0))
	var own := Rect2(item.get_base_offset(), item.definition.get_size(0))
	if own == whole and not holder.can_fold(item.id):
		return []
	var parts_by_side: Array[Array] = [[], [], [], []]
	own.size.x = maxf(own.size.x - _get_shrink(item), 1.0)
	for part in get_parts(item, holder):
		var grow := _get_grow(part)
		# The core takes every fold off the right, but a stock that is folded frees its own side.
		own.position.x = maxf(own.position.x - mini(grow.x, _get_shrink(part)), 0.0)
		for side in 4:
			var shrink := _get_shrink(part) if side in [SIDE_LEFT, SIDE_RIGHT] else 0
			if grow[side] > shrink and part.definition.icon:
				parts_by_side[side].append(part.definition.icon)
	own = own.intersection(whole) if own.intersects(whole) else whole
	var icons: Array[Array] = [[item.definition.icon, own]]
	for side in 4:
		icons.append_array(_share(_get_margin(own, whole, side), parts_by_side[side], side))
	return icons


## The icons of what is mounted on [param item] and on its parts, less those that enlarge it.
static func get_badges(item: NsItem, holder: NsInventory) -> Array[Texture2D]:
	var icons: Array[Texture2D] = []
	for part in get_mounted(item, holder):
		var attachment := part.definition.find_fragment(NsAttachmentFragment)
		if part.definition.icon and not (attachment and _get_grow(part) != Vector4i.ZERO):
			icons.append(part.definition.icon)
		if not _is_only_carried(part):
			icons.append_array(get_badges(part, holder))
	return icons


## What is in the named slots of [param item].
static func get_mounted(item: NsItem, holder: NsInventory) -> Array[NsItem]:
	var mounted: Array[NsItem] = []
	for slot in holder.get_slot_names(item.id):
		var part := holder.get_item_at(NsLocation.in_slot(item.id, slot))
		if part:
			mounted.append(part)
	return mounted


## The attachments on [param item], and on those. [param holder] is its inventory as that is drawn.
static func get_parts(item: NsItem, holder: NsInventory) -> Array[NsItem]:
	var parts: Array[NsItem] = []
	for part in get_mounted(item, holder):
		if part.definition.find_fragment(NsAttachmentFragment):
			parts.append(part)
		elif _is_only_carried(part):
			continue
		parts.append_array(get_parts(part, holder))
	return parts


## A gun on a sling, or a pouch on a belt, keeps its parts to itself.
static func _is_only_carried(item: NsItem) -> bool:
	return [NsFirearmFragment, NsContainerFragment].any(item.definition.find_fragment)


static func _get_grow(part: NsItem) -> Vector4i:
	return (part.definition.find_fragment(NsAttachmentFragment) as NsAttachmentFragment).grow


static func _get_shrink(item: NsItem) -> int:
	var folding := item.definition.find_fragment(NsFoldingFragment) as NsFoldingFragment
	return folding.shrink if folding and item.folded else 0


static func _get_margin(own: Rect2, whole: Rect2, side: int) -> Rect2:
	match side:
		SIDE_LEFT:
			return Rect2(0.0, own.position.y, own.position.x, own.size.y)
		SIDE_TOP:
			return Rect2(own.position.x, 0.0, own.size.x, own.position.y)
		SIDE_RIGHT:
			return Rect2(own.end.x, own.position.y, whole.end.x - own.end.x, own.size.y)
	return Rect2(own.position.x, own.end.y, own.size.x, whole.end.y - own.end.y)


## In a row, with the first part nearest to the item.
static func _share(margin: Rect2, textures: Array, side: int) -> Array[Array]:
	var icons: Array[Array] = []
	if not margin.has_area():
		return icons
	for index in textures.size():
		var width := margin.size.x / textures.size()
		var column := textures.size() - 1 - index if side == SIDE_LEFT else index
		var corner := margin.position + Vector2(column * width, 0.0)
		icons.append([textures[index], Rect2(corner, Vector2(width, margin.size.y))])
	return icons
