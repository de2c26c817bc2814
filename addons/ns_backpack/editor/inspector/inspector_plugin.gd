@tool
extends EditorInspectorPlugin
## Decides which tool goes where in the inspector.

signal studio_requested(definition: ItemDefinition)
signal bake_requested(definitions: Array[ItemDefinition])

const NsCatalogFiles := preload("../catalog_files.gd")
const NsContainerPreview := preload("container_preview.gd")
const NsDropZone := preload("drop_zone.gd")
const NsDroppedEntries := preload("dropped_entries.gd")
const NsEditorWidgets := preload("../editor_widgets.gd")
const NsFragmentMenu := preload("fragment_menu.gd")
const NsFragmentTypes := preload("../fragment_types.gd")
const NsItemUses := preload("item_uses.gd")
const NsLiveProblems := preload("live_problems.gd")
const NsLootOdds := preload("loot_odds.gd")
const NsNameProperty := preload("name_property.gd")
const NsNative := preload("../../ui/internal/native.gd")
const NsPresetPreview := preload("preset_preview.gd")
const NsRecipeGrid := preload("recipe_grid.gd")
const NsReviewer := preload("../review/reviewer.gd")
const NsRunningNote := preload("../running_note.gd")
const NsShapePainter := preload("shape_painter.gd")
const NsStartItemsPreview := preload("start_items_preview.gd")
const NsStatMenu := preload("stat_menu.gd")

var _reviewer: NsReviewer


func _init(reviewer: NsReviewer) -> void:
	_reviewer = reviewer


func _can_handle(object: Object) -> bool:
	if object == null:
		return false
	return (
		object is ItemDefinition or object is ItemFragment or object.get_class().begins_with("Ns")
	)


func _parse_begin(object: Object) -> void:
	if object is ItemDefinition:
		add_custom_control(NsRunningNote.new())
		_add_problems(object, (object as ItemDefinition).validate)
		var tip := "Pose this item's mesh, and bake its icon."
		_add_button("Open in Icon Studio", &"Camera3D", tip, studio_requested.emit.bind(object))
	elif _describes_items(object):
		_add_problems(object, _find_problems.bind(object))
	elif _has_setup_problems(object):
		_add_problems(object, Callable(object, &"_get_setup_problems"))
	elif object is NsIconPose:
		var tip := "Bake the icon of every item that uses this pose."
		_add_button("Re-bake Items with This Pose", &"Bake", tip, _bake_users.bind(object))


func _parse_property(
	object: Object,
	type: Variant.Type,
	property: String,
	_hint: PropertyHint,
	_hint_text: String,
	_usage: int,
	_wide: bool
) -> bool:
	if object is NsGridShapeFragment and property == "cells":
		add_custom_control(NsShapePainter.new(object as NsGridShapeFragment))
		return true
	var kind := NsFragmentTypes.get_name_kind(object, property)
	if kind and type != TYPE_DICTIONARY:
		add_property_editor(property, NsNameProperty.new(kind, type == TYPE_ARRAY, _reviewer))
		return true
	if NsDroppedEntries.get_entry_class(object, property):
		add_property_editor(property, NsDropZone.new(object, property), true)
	if object is NsContainerFragment and property == "grids":
		add_custom_control(NsContainerPreview.new(object as NsContainerFragment))
	var follower := _make_follower(object, property)
	if follower != null:
		add_property_editor(property, follower, true)
	return false


func _parse_end(object: Object) -> void:
	if object is ItemDefinition:
		add_custom_control(NsItemUses.new(object as ItemDefinition, _reviewer))


# The tool that goes under a property, if any.
func _make_follower(object: Object, property: String) -> Control:
	var follower: Control = null
	if object is ItemDefinition and property == "fragments":
		follower = NsFragmentMenu.new(object as ItemDefinition)
	elif object is NsStatsFragment and property == "stats":
		follower = NsStatMenu.new(object as NsStatsFragment, _reviewer)
	elif object is NsRecipe and property == "pattern":
		follower = NsRecipeGrid.new(object as NsRecipe)
	elif object is NsLootTable and property == "max_rolls":
		follower = NsLootOdds.new(object as NsLootTable)
	elif object is NsItemPreset and property == "contents":
		var preview := NsPresetPreview.new(object as NsItemPreset)
		preview.bake_requested.connect(_bake_one)
		follower = preview
	elif _is_backpack(object) and property == "start_items":
		follower = NsStartItemsPreview.new(object as Node)
	return follower


func _add_problems(object: Object, find_problems: Callable) -> void:
	add_custom_control(NsLiveProblems.new(object, find_problems, _reviewer))


func _add_button(text: String, icon: StringName, tip: String, action: Callable) -> void:
	var button := NsEditorWidgets.button(text, icon, tip, action)
	button.size_flags_horizontal = Control.SIZE_SHRINK_CENTER
	add_custom_control(button)


func _bake_one(definition: ItemDefinition) -> void:
	var definitions: Array[ItemDefinition] = [definition]
	studio_requested.emit(definition)
	bake_requested.emit(definitions)


func _bake_users(pose: NsIconPose) -> void:
	bake_requested.emit(NsCatalogFiles.find_users(pose))


func _find_problems(resource: Resource) -> PackedStringArray:
	return NsNative.find_problems(resource)


func _describes_items(object: Object) -> bool:
	return (
		object is NsItemFilter
		or object is NsItemPreset
		or object is NsAffix
		or object is NsRarity
		or object is NsLootTable
		or object is NsRecipe
	)


func _has_setup_problems(object: Object) -> bool:
	var is_service := object is NsCraftingStation or object is NsVendor or object is NsTrade
	return is_service or _is_backpack(object) or object is NsBackpackAgent


func _is_backpack(object: Object) -> bool:
	return object is NsBackpack or object is NsBackpackGrid
