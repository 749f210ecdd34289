package typeset

// Reading a font is paid for in about the bytes read, so that loops in its
// subroutines and compound glyphs end.
const (
	readCost, pointCost = 16, 16
	// parseBudget is twice what the indexes of the largest CJK fonts take.
	parseBudget = 2 << 20
	// glyphBudget is several times what the most intricate characters take.
	glyphBudget = 128 << 10
)

const (
	// em is the units to a font's size in which glyphs are measured.
	em = 2048
	// Reach is how many times its size a glyph may go from its pen, and advance.
	Reach = 3
	// maxSegments is twice the outline of an ornate initial.
	maxSegments = 4096
	// MaxSize is the pixels of a title on the densest display.
	MaxSize = 512
	// Making a mask takes an effort of about one for each pixel visited.
	segmentEffort, maxMaskEffort = 32, 2 << 20

	// A font forgets its runes or its masks when it has more than a screen shows.
	maxRunes, maxMaskBytes = 1 << 13, 4 << 20
	maskOverhead           = 128
)
