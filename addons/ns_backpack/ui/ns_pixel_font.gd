@tool
@icon("../icons/ns_pixel_font.svg")
class_name NsPixelFont
extends FontVariation
## A font of whole pixels, for games of a low resolution. Use it at size 8, or a multiple of 8.
##
## It has ASCII and the accented letters of western Europe. Other letters come from its
## [member Font.fallbacks], and then from the system's fonts.

## The size at which one dot is one pixel.
const SIZE := 8
## The height of its capitals and digits, in dots.
const CAPITAL_HEIGHT := 5

# gdlint: disable=load-constant-name
const _PixelGlyphs := preload("internal/style/pixel_glyphs.gd")
# gdlint: enable=load-constant-name


func _init() -> void:
	base_font = _PixelGlyphs.get_font()


func _validate_property(property: Dictionary) -> void:
	if property["name"] == "base_font":
		property["usage"] = PROPERTY_USAGE_NONE
