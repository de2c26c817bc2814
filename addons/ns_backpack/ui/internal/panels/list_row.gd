extends RefCounted
## What one row of a list shows.

var icon: Texture2D
## One text for each column.
var texts := PackedStringArray()
## The color of the first text, unless it is transparent.
var color := Color.TRANSPARENT
## Whether it cannot be had now, or does not match.
var is_dimmed := false
