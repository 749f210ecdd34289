// Package atlas keeps a world's places and rules.
package atlas

import (
	"github.com/go-gl/mathgl/mgl64"

	"paranode/node/internal/presence/replica"
	"paranode/node/internal/presence/seat"
)

// Beacon is a named place.
type Beacon struct {
	Name     string
	Position mgl64.Vec3
	Facing   float64
}

// Atlas is one member's copy.
type Atlas struct{}

// New returns an empty atlas.
func New(seat.ID) *Atlas { return &Atlas{} }

// Beacon finds one by name, in any letter case.
func (a *Atlas) Beacon(name string) (Beacon, bool) { return Beacon{}, false }

// Beacons lists them by name.
func (a *Atlas) Beacons() []Beacon { return nil }

// LocaleName is that of the locale that holds a point, or "".
func (a *Atlas) LocaleName(p mgl64.Vec3) string { return "" }

func (a *Atlas) Link(seat.ID)                             {}
func (a *Atlas) Unlink(seat.ID)                           {}
func (a *Atlas) Receive(seat.ID, []byte) error            { return nil }
func (a *Atlas) Flush(seat.Send)                          {}
func (a *Atlas) Busy() bool                               { return false }
func (a *Atlas) Rules() replica.Rules                     { return replica.Rules{} }
func (a *Atlas) LocaleAt(mgl64.Vec3) replica.Locale       { return 0 }
func (a *Atlas) Adjoin(first, second replica.Locale) bool { return true }
