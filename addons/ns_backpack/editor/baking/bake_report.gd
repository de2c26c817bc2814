@tool
extends RefCounted
## What came of baking.

const NsCatalogFiles := preload("../catalog_files.gd")

## The items that have a fresh icon.
var baked: Array[ItemDefinition] = []
## A line for each item that was left alone, with the reason.
var skipped := PackedStringArray()
## A line for each thing that went wrong.
var errors := PackedStringArray()
## If so, nothing was changed.
var was_cancelled := false


## Notes an item that was left alone.
func skip(definition: ItemDefinition, reason: String) -> void:
	skipped.append("Skipped %s: %s." % [NsCatalogFiles.name_of(definition), reason])


## Notes an item that should have been baked and was not.
func fail(definition: ItemDefinition, reason: String) -> void:
	baked.erase(definition)
	errors.append("Could not bake %s: %s." % [NsCatalogFiles.name_of(definition), reason])


## The outcome in one line.
func summarize() -> String:
	if was_cancelled:
		return "Cancelled. No icon was changed."
	var summary := "Baked %s" % NsCatalogFiles.count(baked.size(), "icon")
	if not skipped.is_empty():
		summary += ", skipped %d" % skipped.size()
	if not errors.is_empty():
		summary += ", %s" % NsCatalogFiles.count(errors.size(), "error")
	return summary + "."
