@tool
extends EditorInspectorPlugin
## Decides which tool goes where in the inspector.

signal studio_requested(definition: ItemDefinition)
signal bake_requested(definitions: Array[ItemDefinition])

const NsCatalogFiles := preload("../catalog_files.gd")
const NsContainerPreview := preload("container_preview.gd")
const NsEditorWidgets := preload("../editor_widgets.gd")
const NsFragmentMenu := preload("fragment_menu.gd")
const NsLiveProblems := preload("live_problems.gd")
const NsNative := preload("../../ui/internal/native.gd")
const NsShapePainter := preload("shape_painter.gd")
const NsStartItemsPreview := preload("start_items_preview.gd")


func _can_handle(object: Object) -> bool:
	return (
		object is ItemDefinition
		or object is ItemFragment
		or object is NsIconPose
		or _describes_items(object)
		or _has_setup_problems(object)
	)


func _parse_begin(object: Object) -> void:
	if object is ItemDefinition:
		add_custom_control(NsLiveProblems.new(object, (object as ItemDefinition).validate))
		var tip := "Pose this item's mesh, and bake its icon."
		_add_button("Open in Icon Studio", &"Camera3D", tip, studio_requested.emit.bind(object))
	elif _describes_items(object):
		add_custom_control(NsLiveProblems.new(object, _find_problems.bind(object)))
	elif _has_setup_problems(object):
		add_custom_control(NsLiveProblems.new(object, Callable(object, &"_get_setup_problems")))
	elif object is NsIconPose:
		var tip := "Bake the icon of every item that uses this pose."
		_add_button("Re-bake Items with This Pose", &"Bake", tip, _bake_users.bind(object))


func _parse_property(
	object: Object,
	_type: Variant.Type,
	property: String,
	_hint: PropertyHint,
	_hint_text: String,
	_usage: int,
	_wide: bool
) -> bool:
	if object is NsGridShapeFragment and property == "cells":
		add_custom_control(NsShapePainter.new(object as NsGridShapeFragment))
		return true
	if object is NsContainerFragment and property == "grids":
		add_custom_control(NsContainerPreview.new(object as NsContainerFragment))
	elif object is ItemDefinition and property == "fragments":
		add_property_editor(property, NsFragmentMenu.new(object as ItemDefinition), true)
	elif _is_backpack(object) and property == "start_items":
		add_property_editor(property, NsStartItemsPreview.new(object as Node), true)
	return false


func _add_button(text: String, icon: StringName, tip: String, action: Callable) -> void:
	var button := NsEditorWidgets.button(text, icon, tip, action)
	button.size_flags_horizontal = Control.SIZE_SHRINK_CENTER
	add_custom_control(button)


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
