@tool
extends RefCounted
## Decides which items a view's search text and filter leave undimmed.

const NsTextFormat := preload("../style/text_format.gd")


## A container matches if anything in it does, so that the player can find what is packed away.
## So does an unknown item, which might be anything.
static func matches(view: NsInventoryView, holder: NsInventory, item: NsItem) -> bool:
	if not view.filter and view.search_text.is_empty():
		return true
	if item.is_unknown() or _matches_itself(view, item):
		return true
	for child in holder.get_children(item.id):
		if matches(view, holder, child):
			return true
	return false


static func _matches_itself(view: NsInventoryView, item: NsItem) -> bool:
	if view.filter and not view.filter.matches(item):
		return false
	return NsTextFormat.has_words(NsTextFormat.get_item_name(item), view.search_text)
