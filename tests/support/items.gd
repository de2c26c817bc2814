extends Object
## Makes definitions in code. They have no ids, and so stay out of the catalogue.


static func make(name: String, max_stack := 1, weight := 0.0, fragments := []) -> ItemDefinition:
	var item := ItemDefinition.new()
	item.display_name = name
	item.max_stack = max_stack
	item.weight = weight
	item.fragments.assign(fragments)
	return item


static func shaped(name: String, size: Vector2i, cells := [], max_stack := 1) -> ItemDefinition:
	return make(name, max_stack, 0.0, [shape(size, cells)])


static func bag(size := Vector2i(2, 2), weight := 0.0, properties := {}) -> ItemDefinition:
	return make("bag", 1, weight, [fill(container([size]), properties)])


static func worn(name: String, slots: Array, removable := true) -> ItemDefinition:
	var properties := {"slots": slots, "removable": removable}
	return make(name, 1, 0.0, [fill(NsEquipmentFragment.new(), properties)])


static func shape(size: Vector2i, cells := []) -> NsGridShapeFragment:
	return fill(NsGridShapeFragment.new(), {"size": size, "cells": cells})


static func container(grids: Array) -> NsContainerFragment:
	return fill(NsContainerFragment.new(), {"grids": grids})


static func start(item: ItemDefinition, quantity := 1) -> NsStartItem:
	return fill(NsStartItem.new(), {"item": item, "quantity": quantity})


## Sets properties, and returns [param object].
static func fill(object: Object, properties: Dictionary) -> Variant:
	for property: String in properties:
		var value: Variant = properties[property]
		if value is Array:
			var typed: Array = object.get(property).duplicate()
			typed.assign(value)
			value = typed
		object.set(property, value)
	return object
