// Package edits is what a world's editor has done to it, as values and as the script
// that says them. It reads that script without running it, and knows no scene or disk.
package edits

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/world"
)

const (
	// MaxItems is more than anyone places by hand. A drag compares them all with the scene.
	MaxItems = 16384
	// MaxDabs is hours of brushing, and a file of about a megabyte.
	MaxDabs = 65536
	// MinRadius reaches a sample of the ground.
	MinRadius = 1
	// MaxRadius reaches a few tiles.
	MaxRadius = 64
	// MaxName is that of any object.
	MaxName = 256
	// MaxPath is that of an asset or a behaviour.
	MaxPath = 1024
	// MaxFile is the most that the sandbox compiles.
	MaxFile = 4 << 20
	// maxSlope is steeper than a cliff.
	maxSlope = 100
)

// Maybe is a value that counts only if it is Set.
type Maybe[T comparable] struct {
	V   T
	Set bool
}

// Some is a value that is set.
func Some[T comparable](v T) Maybe[T] { return Maybe[T]{v, true} }

// Or gives the value, or another if it is not set.
func (m Maybe[T]) Or(other T) T {
	if m.Set {
		return m.V
	}
	return other
}

// Key names an object. One that the editor has placed has no Neuron.
type Key struct{ Neuron, Name string }

// Placed reports whether the object is the editor's own.
func (k Key) Placed() bool { return k.Neuron == "" }

// Item is what has been done to one object.
type Item struct {
	Key
	// Model is for a placed one, and Removed for any other.
	Model                  string
	Removed                bool
	Position, Scale, Color Maybe[mgl64.Vec3]
	Facing                 Maybe[float64]
	Solid                  Maybe[bool]
	// Click and Behavior are addresses, as written.
	Click, Behavior Maybe[string]
}

// Check says what is beyond the limits.
func (it Item) Check() error {
	switch {
	case it.Name == "" || len(it.Name) > MaxName:
		return fmt.Errorf("a name must have 1 to %d bytes", MaxName)
	case it.Placed() && it.Model == "":
		return errors.New("a placed object needs a model")
	case max(len(it.Neuron), len(it.Model), len(it.Click.V), len(it.Behavior.V)) > MaxPath:
		return fmt.Errorf("a path can have %d bytes", MaxPath)
	case !within(-world.MaxCoordinate, world.MaxCoordinate, append(it.Position.V[:], it.Facing.V)...):
		return fmt.Errorf("position and facing must be within ±%g", float64(world.MaxCoordinate))
	case !within(0, world.MaxSize, it.Scale.V[:]...):
		return fmt.Errorf("scale must be from 0 to %g", float64(world.MaxSize))
	case !within(0, 1, it.Color.V[:]...):
		return errors.New("each part of color must be from 0 to 1")
	}
	return nil
}

func within(low, high float64, values ...float64) bool {
	return !slices.ContainsFunc(values, func(v float64) bool { return !(v >= low && v <= high) })
}

// Brush is a way to shape the ground.
type Brush uint8

// The brushes.
const (
	Raise Brush = iota
	Lower
	Flatten
	Smooth
)

var brushNames = [...]string{"Raise", "Lower", "Flatten", "Smooth"}

// String is the name of its call.
func (b Brush) String() string { return brushNames[b] }

// LevelField is what its call names a stroke's Level, or "" if it has none.
func (b Brush) LevelField() string { return [...]string{"amount", "amount", "height", ""}[b] }

// Numbers is how many of a Dab's it uses.
func (b Brush) Numbers() int {
	if b == Smooth {
		return len(Dab{})
	}
	return 2
}

// Dab is one touch of a brush: its x and z, and for Smooth the height there and the slopes
// along X and Z of the plane that it draws the ground towards. So no brush looks at the
// ground round a sample, and tiles come out the same whichever of them are loaded.
type Dab [5]float64

// Stroke is one drag of a brush.
type Stroke struct {
	Brush  Brush
	Radius float64
	// Level is the metres of each dab of Raise and Lower, and the height of Flatten.
	Level float64
	Dabs  []Dab
}

// Equal compares all of both.
func (s Stroke) Equal(other Stroke) bool {
	return s.Brush == other.Brush && s.Radius == other.Radius && s.Level == other.Level && slices.Equal(s.Dabs, other.Dabs)
}

// Check says what is beyond the limits.
func (s Stroke) Check() error {
	switch {
	case !within(MinRadius, MaxRadius, s.Radius):
		return fmt.Errorf("radius must be from %d to %d", MinRadius, MaxRadius)
	case !within(-world.MaxHeight, world.MaxHeight, s.Level):
		return fmt.Errorf("%s must be within ±%g", s.Brush.LevelField(), float64(world.MaxHeight))
	case len(s.Dabs) == 0:
		return errors.New("a stroke needs a point")
	}
	for i, d := range s.Dabs {
		if !within(-world.MaxCoordinate, world.MaxCoordinate, d[:2]...) || !within(-world.MaxHeight, world.MaxHeight, d[2]) || !within(-maxSlope, maxSlope, d[3:]...) {
			return fmt.Errorf("point %d is too far away, or has a slope over %d", i+1, maxSlope)
		}
	}
	return nil
}

// Layout is all the edits of a world, in the order of their lines.
type Layout struct {
	Items   []Item
	Strokes []Stroke
}

// Dabs counts those of all strokes.
func (l Layout) Dabs() (count int) {
	for _, s := range l.Strokes {
		count += len(s.Dabs)
	}
	return count
}

// Check says whether there is too much.
func (l Layout) Check() error {
	if len(l.Items) > MaxItems {
		return fmt.Errorf("a world can have edits to %d objects: let a script make the rest", MaxItems)
	} else if l.Dabs() > MaxDabs {
		return fmt.Errorf("a world can have %d points of brush strokes: use a height map for more", MaxDabs)
	}
	return nil
}

// Radians gives the bits that math.rad does.
func Radians(degrees float64) float64 { return degrees * (math.Pi / 180) }

// Round keeps so many decimals, and never gives -0.
func Round(v float64, decimals int) float64 {
	unit := math.Pow10(decimals)
	if v = math.Round(v*unit) / unit; v == 0 {
		return 0
	}
	return v
}

// Degrees is an angle as the file shows it.
func Degrees(radians float64) float64 { return Round(radians*(180/math.Pi), 2) }
