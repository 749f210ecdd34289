package render

// Progress is a bar with a label. The zero Progress shows nothing.
type Progress struct {
	Label string
	// Done is the share of the bar that is full, from 0 to 1.
	Done float64
}
