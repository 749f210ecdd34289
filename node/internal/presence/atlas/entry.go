package atlas

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

type kind uint8

const (
	beaconKind kind = iota + 1
	localeKind
	speedKind
	interestKind
	kinds
)

// key is what an entry is about. Its name is folded.
type key struct {
	kind kind
	name string
}

func compareKeys(a, b key) int {
	return cmp.Or(cmp.Compare(a.kind, b.kind), cmp.Compare(a.name, b.name))
}

// entry is one fact, as it is kept and sent. Its kind says which fields count.
type entry struct {
	Kind    kind   `cbor:"1,keyasint"`
	Name    string `cbor:"2,keyasint,omitempty"`
	Removed bool   `cbor:"3,keyasint,omitempty"`
	// Min is a beacon's position, or with Max a locale's box.
	Min       [3]float64 `cbor:"4,keyasint,omitzero"`
	Max       [3]float64 `cbor:"5,keyasint,omitzero"`
	Facing    float64    `cbor:"6,keyasint,omitempty"`
	Neighbors []string   `cbor:"7,keyasint,omitempty"`
	Speed     float64    `cbor:"8,keyasint,omitempty"`
	// Reach is the detail, the range and the horizon.
	Reach    [3]float64 `cbor:"9,keyasint,omitzero"`
	NoCrowds bool       `cbor:"10,keyasint,omitempty"`
	NoWalls  bool       `cbor:"11,keyasint,omitempty"`

	// copy is the last of its author's whole copies to have begun when it came.
	copy uint64
}

func (e *entry) key() key { return key{e.Kind, Fold(e.Name)} }

// Fold makes names equal that a player would type alike.
func Fold(name string) string { return strings.ToLower(norm.NFC.String(name)) }

// weigh is zero for none.
func (e *entry) weigh() int {
	if e == nil || e.Removed {
		return 0
	}
	weight := entryWeight + len(e.Name)
	for _, name := range e.Neighbors {
		weight += 8 + len(name)
	}
	return weight
}

func (e *entry) check() error {
	if len(e.Neighbors) > MaxNeighbors {
		return fmt.Errorf("a locale can have at most %d neighbours", MaxNeighbors)
	}
	names := e.Neighbors
	if e.Kind == beaconKind || e.Kind == localeKind {
		names = append([]string{e.Name}, names...)
	} else if e.Name != "" {
		return errors.New("a rule has no name")
	}
	for _, name := range names {
		if name == "" || len(name) > MaxName || !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl) {
			return fmt.Errorf("%.80q is no name for a place: it must be one line of 1 to %d bytes of UTF-8", name, MaxName)
		}
	}
	for _, v := range slices.Concat(e.Min[:], e.Max[:], e.Reach[:], []float64{e.Facing, e.Speed}) {
		if !(math.Abs(v) <= maxNumber) {
			return fmt.Errorf("%g is beyond the limit of %g", v, maxNumber)
		}
	}
	switch {
	case min(e.Speed, e.Reach[0], e.Reach[1], e.Reach[2]) < 0:
		return errors.New("a speed or a distance is negative")
	case e.Kind != localeKind:
	case Fold(e.Name) == Outdoors:
		return fmt.Errorf("%q is all that lies in no locale: choose another name", Outdoors)
	case !e.Removed && (e.Min[0] >= e.Max[0] || e.Min[1] >= e.Max[1] || e.Min[2] >= e.Max[2]):
		return errors.New("a locale's min must be less than its max along each axis")
	}
	return nil
}
