@tool
@icon("../../icons/ns_icon_studio.svg")
class_name NsIconStudio
extends Node
## A photo booth for items, with fixed lighting so that a catalogue looks consistent.
##
## The editor bakes icons with it. It uses no editor class, so a tool of your own can too:
## [codeblock]
## var studio := NsIconStudio.new()
## add_child(studio)
## var image := await studio.capture(definition)
## [/codeblock]

const _ICON_VIEWPORT := preload("icon_viewport.gd")

## The side of one cell of the item's footprint. An icon's longer side is at most 4,096 pixels.
@export_range(16, 512, 1, "or_greater", "suffix:px") var pixels_per_cell := 128


## Whether anything can be rendered, which is not so under [code]--headless[/code].
static func has_display() -> bool:
	return DisplayServer.get_name() != "headless"


## Renders the [member ItemDefinition.world_scene], or else the [member ItemDefinition.world_mesh],
## on a transparent background and in the proportions of the item's footprint. Await it. Several
## captures may run at once.
## [br][br]Returns [code]null[/code] if the item has no visible mesh. It also does, with an error,
## if there is no display or the studio is not in the tree.
func capture(definition: ItemDefinition) -> Image:
	if not has_display():
		push_error("NsIconStudio cannot render with no display. Run Godot without --headless.")
		return null
	if not is_inside_tree():
		push_error("NsIconStudio must be in the scene tree to capture an icon.")
		return null
	if definition == null:
		push_error("NsIconStudio cannot capture a null definition.")
		return null
	var viewport := _ICON_VIEWPORT.new()
	add_child(viewport, false, INTERNAL_MODE_BACK)
	var image: Image = null
	if await viewport.load_model(definition):
		viewport.frame(definition.get_size(), pixels_per_cell, definition.icon_pose)
		image = viewport.capture()
	viewport.queue_free()
	return image
