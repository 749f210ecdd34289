package valid

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/node/internal/gallery"
)

// Check keeps the first fault of a description or a record.
type Check struct{ Err error }

// That notes a fault in what is named, unless it is sound.
func (c *Check) That(what string, sound bool) {
	if !sound && c.Err == nil {
		c.Err = fmt.Errorf("its description has a bad %s", what)
	}
}

// Numbers must all be in a span.
func (c *Check) Numbers(what string, s Span, values ...float64) {
	for _, v := range values {
		c.That(what, s.Holds(v))
	}
}

// Places must have all their coordinates in a span.
func (c *Check) Places(what string, s Span, points ...mgl64.Vec3) {
	for _, p := range points {
		c.Numbers(what, s, p[0], p[1], p[2])
	}
}

// Shades are parts of a colour.
func (c *Check) Shades(what string, most float32, values ...float32) {
	for _, v := range values {
		c.That(what, v >= 0 && v <= most)
	}
}

// Text must have at most so many bytes.
func (c *Check) Text(what, text string, limit int) { c.That(what, len(text) <= limit) }

// Path must be empty, or spelt as the gallery would.
func (c *Check) Path(what, path string) {
	if path != "" {
		spelt, err := gallery.Resolve("", path)
		c.That(what, err == nil && spelt == path)
	}
}
