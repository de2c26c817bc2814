extends RefCounted
## The library's classes that are registered as internal, which ClassDB does not tell.

const NAMES: Array[String] = [
	"NsBackpackChannel",
	"NsBackpackExportPlugin",
	"NsBackpackExportSetup",
	"NsBackpackHub",
	"NsBackpackPauseWatcher",
	"NsBackpackReview",
	"NsBackpackSaveDriver",
	"NsWorldItemProbe2D",
	"NsWorldItemProbe3D",
]
