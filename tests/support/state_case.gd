extends "backpack_case.gd"
## The base of tests that use the items of state_kit.gd. Game time passes only when they say so.

const Kit := preload("state_kit.gd")


func before_each() -> void:
	NsClock.set_speed(0.0)


## Adds one of the kit's items, and returns its id.
func give(inventory: NsInventory, id: StringName, location: NsLocation, quantity := 1) -> int:
	return put(inventory, Kit.item(id), location, quantity)


func slot(slot_name: StringName, parent := 0) -> NsLocation:
	return NsLocation.in_slot(parent, slot_name)


## A player who owns these backpacks. [param source] is the agent's script, less the first line.
func agent_of(backpacks: Array, source := "") -> NsBackpackAgent:
	return add(build("NsBackpackAgent", {backpacks = backpacks, reach = 0.0}, source))


func answer(agent: NsBackpackAgent, request: int) -> int:
	var finished: Array = await agent.request_finished
	check_eq(finished[0], request)
	return finished[1]


func names(inventory: NsInventory, parent := 0) -> Array:
	return [] + inventory.get_children(parent).map(func(it): return it.get_display_name())
