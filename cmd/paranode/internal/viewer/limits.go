package viewer

const (
	defaultWidth, defaultHeight = 1280, 720
	// maxPixels is what the software renderer keeps up with. A larger window
	// shows a picture of this size, stretched.
	maxPixels = 1920 * 1080

	// dragSlop is how many pixels a hand may stray and still mean a click.
	dragSlop = 4
	// turnPerPixel makes a drag across the default window one full turn.
	turnPerPixel = 0.005
	// tapTicks is how long a tapped key counts as held. The tick under way may
	// have taken its input already; the one after cannot miss it.
	tapTicks = 2
)
