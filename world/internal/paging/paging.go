// Package paging decides which tiles to load and which to let go, one of each
// in a tick. It is told what is wanted, and knows nothing of what tiles hold.
package paging

import (
	"slices"

	"paranode/world/internal/terrain"
)

// Times are in ticks, at 40 a second.
const (
	// MaxPages covers a view of 2 km, or a thousand characters far apart.
	MaxPages = 4096
	// maxIdle tiles are kept unwanted. It is what keeps a fast journey's memory flat.
	maxIdle = 256
	// maxLoading hides the wait for height maps that come over the network.
	maxLoading = 8
	// Fresh is how long a want lasts, so that it need not be said every tick.
	Fresh = 16
	// An unwanted tile stays baseStay for each time that attention came to it, up
	// to maxVisits, and a share of the time that it was wanted, up to maxDwell.
	baseStay   = 10 * 40
	maxVisits  = 12
	dwellShare = 4
	maxDwell   = 120 * 40
)

type state uint8

const (
	absent state = iota
	loading
	loaded
)

type page struct {
	key   terrain.Key
	state state
	// wanted is the last tick in which it was, and distance from the nearest wanter.
	wanted, dwell, visits int64
	distance              float64
}

func (p *page) expiry() int64 {
	return p.wanted + baseStay*min(p.visits, maxVisits) + min(p.dwell/dwellShare, maxDwell)
}

// Book is the tiles that are wanted or in memory. Its zero value is empty.
type Book struct {
	tick  int64
	byKey map[terrain.Key]*page
	pages []*page // oldest first, which settles ties the same way every time
	// What the last Turn found.
	filling, dropping bool
}

// Want says that attention is that far from a tile.
func (b *Book) Want(key terrain.Key, distance float64) {
	p := b.byKey[key]
	switch {
	case p == nil && len(b.pages) >= 2*MaxPages:
		return
	case p == nil:
		if b.byKey == nil {
			b.byKey = map[terrain.Key]*page{}
		}
		p = &page{key: key, visits: 1}
		b.byKey[key], b.pages = p, append(b.pages, p)
	case p.wanted == b.tick:
		distance = min(distance, p.distance)
	case b.tick-p.wanted > Fresh:
		p.visits++
	default:
		p.dwell += b.tick - p.wanted
	}
	p.wanted, p.distance = b.tick, distance
}

// Loaded ends a tile's loading, and reports whether it was loading.
func (b *Book) Loaded(key terrain.Key) bool {
	p := b.byKey[key]
	if p == nil || p.state != loading {
		return false
	}
	p.state = loaded
	return true
}

// Turn is what to do in one tick.
type Turn struct {
	Load, Drop   terrain.Key
	Loads, Drops bool
	// Crowded says that room is short although nothing unwanted is left to drop.
	Crowded bool
}

// Turn ends a tick. While memory is short unwanted tiles go, and then only those
// are loaded that are wanted from within a vital distance.
func (b *Book) Turn(short bool, vital float64) (turn Turn) {
	var nearest, stalest *page
	var resident, idle, underWay int
	b.pages = slices.DeleteFunc(b.pages, func(p *page) bool {
		wanted := b.tick-p.wanted <= Fresh
		switch {
		case p.state == absent && !wanted:
			delete(b.byKey, p.key)
			return true
		case p.state == absent:
			if nearest == nil || p.distance < nearest.distance {
				nearest = p
			}
			return false
		case !wanted:
			if idle++; stalest == nil || p.expiry() < stalest.expiry() {
				stalest = p
			}
		}
		if resident++; p.state == loading {
			underWay++
		}
		return false
	})
	full := nearest != nil && resident >= MaxPages
	if stalest != nil && (short || full || idle > maxIdle || stalest.expiry() <= b.tick) {
		stalest.state, turn.Drop, turn.Drops = absent, stalest.key, true
	}
	if nearest != nil && !full && underWay < maxLoading && (!short || stalest == nil && nearest.distance <= vital) {
		nearest.state, turn.Load, turn.Loads = loading, nearest.key, true
	}
	turn.Crowded = (short || full) && stalest == nil
	b.filling, b.dropping = turn.Loads || underWay > 0, turn.Drops
	b.tick++
	return turn
}

// Busy reports whether tiles were coming or going at the last Turn.
func (b *Book) Busy() bool { return b.filling || b.dropping }

// Filling reports whether any were coming.
func (b *Book) Filling() bool { return b.filling }

// Resident lists the tiles that are loaded or loading.
func (b *Book) Resident() (keys []terrain.Key) {
	for _, p := range b.pages {
		if p.state != absent {
			keys = append(keys, p.key)
		}
	}
	return keys
}
