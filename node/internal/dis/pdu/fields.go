package pdu

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"time"
)

// Vector is in metres, radians or their rates.
type Vector [3]float32

// Location is geocentric, in metres.
type Location [3]float64

// ID names an entity or an event. The zero value is none.
type ID struct{ Site, Application, Number uint16 }

// MaxNumber is the last that a site, an application or an entity may have. Those above
// it mean "all" and the like.
const MaxNumber = 0xfffd

func (id ID) String() string { return fmt.Sprintf("%d:%d:%d", id.Site, id.Application, id.Number) }

// Type is an entity's or a munition's, as SISO-REF-010 numbers them.
type Type struct {
	Kind, Domain                           uint8
	Country                                uint16
	Category, Subcategory, Specific, Extra uint8
}

func (t Type) String() string {
	return fmt.Sprintf("%d.%d.%d.%d.%d.%d.%d", t.Kind, t.Domain, t.Country, t.Category, t.Subcategory, t.Specific, t.Extra)
}

// ParseType reads up to seven numbers between dots or colons. Those left out are zero.
func ParseType(text string) (Type, error) {
	const country = 2
	var n [7]uint64
	parts := strings.SplitN(strings.ReplaceAll(text, ":", "."), ".", len(n))
	for i, part := range parts {
		bits := 8
		if i == country {
			bits = 16
		}
		var err error
		if n[i], err = strconv.ParseUint(strings.TrimSpace(part), 10, bits); err != nil {
			return Type{}, fmt.Errorf("%.40q is not a DIS type: give up to seven numbers, as in 1.2.0.1, each under 256 but for the country", text)
		}
	}
	return Type{uint8(n[0]), uint8(n[1]), uint16(n[2]), uint8(n[3]), uint8(n[4]), uint8(n[5]), uint8(n[6])}, nil
}

// Appearance has the bits that all kinds of entity share.
type Appearance uint32

// Frozen entities are not dead-reckoned, and a Deactivated one has left the exercise.
const (
	Frozen      Appearance = 1 << 21
	Deactivated Appearance = 1 << 23
)

const damageShift = 3

// MaxDamage is that of an entity that is destroyed.
const MaxDamage = 3

// Damage is from 0 to MaxDamage.
func (a Appearance) Damage() uint8 { return uint8(a >> damageShift & MaxDamage) }

// Damaged is the appearance of an entity with that Damage.
func Damaged(damage uint8) Appearance { return Appearance(min(damage, MaxDamage)) << damageShift }

// Algorithm is a model of dead reckoning: Fixed or Rotating, at a steady rate of
// Position or of Velocity, along the World's or the Body's axes.
type Algorithm uint8

// The standard's models.
const (
	Static Algorithm = iota + 1
	FPW
	RPW
	RVW
	FVW
	FPB
	RPB
	RVB
	FVB
)

// Marking is an entity's name.
type Marking struct {
	Charset uint8
	Bytes   [11]byte
}

const ascii = 1

// NewMarking keeps as much of a name as fits, with ? for each letter outside ASCII.
func NewMarking(name string) Marking {
	m := Marking{Charset: ascii}
	copy(m.Bytes[:], printable(name))
	return m
}

// Text is printable ASCII, and empty for the other character sets, which are codes.
func (m Marking) Text() string {
	if m.Charset != ascii {
		return ""
	}
	text, _, _ := bytes.Cut(m.Bytes[:], []byte{0})
	return strings.TrimSpace(printable(string(text)))
}

func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r < ' ' || r > '~' {
			return '?'
		}
		return r
	}, text)
}

// Timestamp is the time past the hour, in its upper 31 bits.
type Timestamp uint32

// Stamp gives a relative timestamp, which is on the sender's own clock.
func Stamp(now time.Duration) Timestamp { return Timestamp((now%time.Hour).Hours()*(1<<31)) << 1 }

// Since is how much later it is than another, within half an hour either way.
func (t Timestamp) Since(earlier Timestamp) time.Duration {
	return time.Duration(float64(int32(t&^1-earlier&^1)) / (1 << 32) * float64(time.Hour))
}
