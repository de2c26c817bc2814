class_name SpoilsQuicklyFragment
extends ItemFragment
## A game's own fragment, which is no tool script.

@export var hours: Array[int] = []
