package action

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Track is one characteristic of one actor, whose name may be empty.
type Track struct{ Actor, Name string }

// Standard lists the tracks that mean something to every object. Any other is a field.
// Tables may spell them in any letter case.
var Standard = [...]string{
	"xpos", "ypos", "zpos", "xrot", "yrot", "zrot", "airborne",
	"animation", "animationmode", "animationspeed", "say", "text",
	"xscale", "yscale", "zscale", "red", "green", "blue", "transparency",
}

// String is the track's heading in a table.
func (t Track) String() string {
	if t.Actor == "" && !strings.Contains(t.Name, ".") {
		return t.Name
	}
	return t.Actor + "." + t.Name
}

func standardSpelling(name string) string {
	if lower := strings.ToLower(name); slices.Contains(Standard[:], lower) {
		return lower
	}
	return name
}

// fitsHeading is false for what would split a table's heading.
func fitsHeading(r rune) bool {
	return !unicode.IsControl(r) && r != utf8.RuneError && !strings.ContainsRune(`",;`, r)
}

// formulaSigns make a spreadsheet run a cell that starts with one.
const formulaSigns = "=+-@"

// ActorName is the nearest to a name that an actor can have.
func ActorName(name string) string {
	name = strings.Map(func(r rune) rune {
		if r == '.' || !fitsHeading(r) {
			return '_'
		}
		return r
	}, name)
	name = strings.ToValidUTF8(name[:min(len(name), MaxName)], "")
	return strings.TrimFunc(name, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(formulaSigns, r) })
}

func (t Track) check() error {
	switch name := t.Name; {
	case ActorName(t.Actor) != t.Actor:
		return fmt.Errorf("an actor cannot be named %.80q: %.80q would do", t.Actor, ActorName(t.Actor))
	case name == "" || len(name) > MaxName:
		return fmt.Errorf("a track's name must have 1 to %d bytes, and %.80q has %d", MaxName, name, len(name))
	case strings.TrimSpace(name) != name || strings.ContainsAny(name[:1], formulaSigns) || strings.ContainsFunc(name, func(r rune) bool { return !fitsHeading(r) }):
		return fmt.Errorf("a track cannot be named %q: leave out signs, quotes, commas and semicolons", name)
	case standardSpelling(name) != name:
		return fmt.Errorf("a track cannot be named %q, which differs from a standard one only in case", name)
	}
	return nil
}

func checkTracks(tracks []Track) error {
	if len(tracks) == 0 {
		return errors.New("it has no tracks")
	} else if len(tracks) > MaxTracks {
		return fmt.Errorf("it has %d tracks, and the limit is %d", len(tracks), MaxTracks)
	}
	seen := map[Track]bool{}
	for _, t := range tracks {
		if err := t.check(); err != nil {
			return err
		} else if seen[t] {
			return fmt.Errorf("it has the track %q twice", t)
		}
		seen[t] = true
	}
	return nil
}

// Kind is what a Value holds. Files keep the numbers.
type Kind uint8

// The kinds.
const (
	None Kind = iota
	False
	True
	Number
	Text
)

// Value is one track's at one tick. The fields that its kind does not use are zero.
type Value struct {
	Kind   Kind
	Number float64
	Text   string
}

// NumberOf is None for what is not finite.
func NumberOf(x float64) Value {
	switch {
	case math.IsNaN(x) || math.IsInf(x, 0):
		return Value{}
	case x == 0:
		return Value{Kind: Number} // never -0
	}
	return Value{Kind: Number, Number: x}
}

// TextOf is any bytes.
func TextOf(text string) Value { return Value{Kind: Text, Text: text} }

// TruthOf is True or False.
func TruthOf(b bool) Value {
	if b {
		return Value{Kind: True}
	}
	return Value{Kind: False}
}

// String is empty for None.
func (v Value) String() string {
	switch v.Kind {
	case False, True:
		return strconv.FormatBool(v.Kind == True)
	case Number:
		if size := math.Abs(v.Number); size != 0 && (size < 1e-9 || size > 1e21) {
			return strconv.FormatFloat(v.Number, 'g', -1, 64)
		}
		return strconv.FormatFloat(v.Number, 'f', -1, 64)
	default:
		return v.Text
	}
}

// Rounded is a number to so many decimal places, which then packs well. With more
// than a file can make use of, it is the number as it is.
func Rounded(x float64, decimals int) Value {
	if whole, fits := scaled(x, decimals); fits {
		x = unscaled(whole, decimals)
	}
	return NumberOf(x)
}

// maxScaled is exact as a float64, and so are the differences of differences of such.
const maxScaled = 1 << 50

func scaled(x float64, decimals int) (whole int64, fits bool) {
	y := math.Round(x * math.Pow10(decimals))
	if decimals > maxDecimals || !(math.Abs(y) <= maxScaled) {
		return 0, false
	}
	return int64(y), true
}

// unscaled rounds once, so it gives what reading the decimal would.
func unscaled(whole int64, decimals int) float64 { return float64(whole) / math.Pow10(decimals) }
