package ui

import "paranode/world/internal/typeset"

// The most that a tree holds.
const (
	// MaxObjects can all be laid out again in each tick.
	MaxObjects = 4096
	// MaxDepth bounds the recursion through a tree.
	MaxDepth = 32
	// MaxText is the bytes of several pages.
	MaxText = 16 << 10
	// MaxLine is the bytes of an edit box or a row, which are measured at each change.
	MaxLine = 1024
	// MaxItems is far more than anyone scrolls through.
	MaxItems = 1 << 16
	// MaxCoordinate keeps the pixels of the deepest object within 26.6 fixed point.
	MaxCoordinate = 1 << 16
	// MaxFontSize is as large as can be drawn at maxScale.
	MaxFontSize = typeset.MaxSize / maxScale
	// MaxRadius bounds the corners, which are slower to draw than the rest.
	MaxRadius = 64
)

const (
	// A display's scale and sides cover every real one's.
	minScale, maxScale = 0.25, 4
	maxSide            = 16384
	// maxShownText, in bytes, and maxShapes are more than can be read on a screen.
	maxShownText, maxShapes = 128 << 10, 1 << 14
	// maxKeys is more than there are.
	maxKeys = 128
)

// Times, in ticks of 25 ms.
const (
	blinkTicks       = 20
	doubleClickTicks = 16
)
