@tool
extends RefCounted
## The only script of the UI that calls the private methods of the Rust classes.


## An inventory with the start items of [param backpack], for the editor to show.
static func preview_start_items(backpack: Node) -> NsInventory:
	return backpack.call(&"_preview_start_items")


static func check_transfer(agent: NsBackpackAgent, item: NsItem, target: NsInventory) -> int:
	return agent.call(&"_check_transfer", item.inventory, item.id, target)
