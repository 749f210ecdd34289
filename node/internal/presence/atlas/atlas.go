// Package atlas keeps a world's geography and rules: its locales, its beacons, its
// speed limit and how far interest reaches.
//
// Any member may make entries. A hosted group's reach every member, and win over
// those of later groups and of the player's own script, which stay where they are
// made. It is a pure state machine.
package atlas

import (
	"fmt"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/node/internal/presence/replica"
	"paranode/node/internal/presence/seat"
)

// Atlas is one member's copy. It belongs to one goroutine.
type Atlas struct {
	own *author
	// authors are in order of precedence.
	authors []*author
	// standing has the entry that wins for each key.
	standing map[key]*entry
	locales  localeIndex

	readers []reader
	// changed lists the keys of own that readers have yet to hear of.
	changed  []key
	withheld bool
}

// author is the entries of one group.
type author struct {
	group   string
	entries map[key]*entry
	weight  int
	// copies counts the whole copies that have begun, and copying says that one has yet to end.
	copies  uint64
	copying bool
}

// New returns an empty atlas.
func New(self seat.ID) *Atlas {
	a := &Atlas{standing: map[key]*entry{}, locales: newLocaleIndex()}
	a.own = a.author(self.Group)
	return a
}

func (a *Atlas) author(group string) *author {
	at := slices.IndexFunc(a.authors, func(other *author) bool { return other.group == "" || group != "" && other.group >= group })
	if at < 0 {
		at = len(a.authors)
	} else if a.authors[at].group == group {
		return a.authors[at]
	}
	a.authors = slices.Insert(a.authors, at, &author{group: group, entries: map[key]*entry{}})
	return a.authors[at]
}

// enter adds, replaces or removes one of an author's entries.
func (a *Atlas) enter(by *author, e *entry) error {
	k := e.key()
	weight := by.weight - by.entries[k].weigh() + e.weigh()
	// On the way from one full atlas to another, a reader may hold some of both.
	if weight > 2*maxWeight || weight > maxWeight && by == a.own {
		return fmt.Errorf("the group's locales and beacons are at their limit of %d KiB: remove some first", maxWeight>>10)
	}
	e.copy = by.copies
	if by.weight, by.entries[k] = weight, e; e.Removed {
		delete(by.entries, k)
	}
	a.decide(k)
	return nil
}

func (a *Atlas) decide(k key) {
	var winner *entry
	for _, by := range a.authors {
		if winner = by.entries[k]; winner != nil {
			break
		}
	}
	if k.kind == localeKind && winner != a.standing[k] {
		a.locales.replace(k.name, winner)
	}
	if a.standing[k] = winner; winner == nil {
		delete(a.standing, k)
	}
}

// write makes an entry of this member's.
func (a *Atlas) write(e entry) error {
	if err := e.check(); err != nil {
		return err
	}
	if err := a.enter(a.own, &e); err != nil {
		return err
	}
	if len(a.readers) > 0 {
		a.noteChange(e.key())
	}
	return nil
}

// Beacon is a named place.
type Beacon struct {
	Name     string
	Position mgl64.Vec3
	Facing   float64
}

func (e *entry) beacon() Beacon { return Beacon{e.Name, e.Min, e.Facing} }

// SetBeacon adds or moves one.
func (a *Atlas) SetBeacon(b Beacon) error {
	return a.write(entry{Kind: beaconKind, Name: b.Name, Min: b.Position, Facing: b.Facing})
}

// RemoveBeacon takes away one that this member set.
func (a *Atlas) RemoveBeacon(name string) error {
	return a.write(entry{Kind: beaconKind, Name: name, Removed: true})
}

// Beacon finds one by name, in any letter case.
func (a *Atlas) Beacon(name string) (Beacon, bool) {
	if e := a.standing[key{beaconKind, Fold(name)}]; e != nil {
		return e.beacon(), true
	}
	return Beacon{}, false
}

// Beacons lists them by name.
func (a *Atlas) Beacons() (all []Beacon) {
	for k, e := range a.standing {
		if k.kind == beaconKind {
			all = append(all, e.beacon())
		}
	}
	slices.SortFunc(all, func(a, b Beacon) int { return strings.Compare(a.Name, b.Name) })
	return all
}

// Size counts the entries, which bounds the work of any call.
func (a *Atlas) Size() int { return len(a.standing) }

// SetSpeedLimit sets the world's, in metres a second. Zero is none.
func (a *Atlas) SetSpeedLimit(limit float64) error {
	return a.write(entry{Kind: speedKind, Speed: limit})
}

// SetInterest sets all the rules but the speed limit.
func (a *Atlas) SetInterest(r replica.Rules) error {
	return a.write(entry{Kind: interestKind, Reach: [3]float64{r.Detail, r.Range, r.Horizon}, NoCrowds: r.NoCrowds, NoWalls: r.NoWalls})
}

// Rules are those that stand.
func (a *Atlas) Rules() (r replica.Rules) {
	if e := a.standing[key{kind: interestKind}]; e != nil {
		r = replica.Rules{Detail: e.Reach[0], Range: e.Reach[1], Horizon: e.Reach[2], NoCrowds: e.NoCrowds, NoWalls: e.NoWalls}
	}
	if e := a.standing[key{kind: speedKind}]; e != nil {
		r.SpeedLimit = e.Speed
	}
	return r
}
