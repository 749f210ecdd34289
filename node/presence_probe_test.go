package node_test

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// bound is how far, in metres, a ghost may be from the truth.
const bound = 0.5

// probe compares what players see with what owners have, as probe.lua prints both. All
// nodes share the bubble's clock, which stands still from a tick to its print.
type probe struct {
	mu       sync.Mutex
	from, to time.Time
	tracks   map[string][]fix
	looks    [][]fix
}

// fix is where an entity was, or was seen.
type fix struct {
	name string
	at   time.Time
	x, z float64
}

// lead is how long tracks run before and after the looks.
const lead = 50 * time.Millisecond

func newProbe() *probe { return &probe{tracks: map[string][]fix{}} }

func (p *probe) start(d time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.from, p.to = time.Now(), time.Now().Add(d)
}

func (p *probe) hear(line string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	now := time.Now()
	if now.After(p.to) {
		return
	}
	words := strings.Fields(line)
	var fixes []fix
	for f := range slices.Chunk(words[1:], 3) {
		x, _ := strconv.ParseFloat(f[1], 64)
		z, _ := strconv.ParseFloat(f[2], 64)
		fixes = append(fixes, fix{f[0], now, x, z})
	}
	if words[0] == "own" {
		for _, f := range fixes {
			p.tracks[f.name] = append(p.tracks[f.name], f)
		}
	} else if now.Sub(p.from) >= lead && p.to.Sub(now) >= lead {
		p.looks = append(p.looks, fixes)
	}
}

// sightings sum up the looks that players took.
type sightings struct {
	looks int
	// fewest is the least ghosts that any look found.
	fewest int
	// errors has each ghost's distance from the truth in each look, in order.
	errors []float64
	// speed is the mean of all that moved, in metres a second.
	speed float64
}

func (p *probe) finish() sightings {
	p.mu.Lock()
	defer p.mu.Unlock()
	s := sightings{looks: len(p.looks), fewest: math.MaxInt}
	for _, look := range p.looks {
		s.fewest = min(s.fewest, len(look))
		for _, ghost := range look {
			s.errors = append(s.errors, p.errorOf(ghost))
		}
	}
	slices.Sort(s.errors)
	var metres, seconds float64
	for _, track := range p.tracks {
		var walked float64
		for i, f := range track[1:] {
			walked += math.Hypot(f.x-track[i].x, f.z-track[i].z)
		}
		if walked > 1 {
			metres, seconds = metres+walked, seconds+track[len(track)-1].at.Sub(track[0].at).Seconds()
		}
	}
	s.speed = metres / seconds
	return s
}

// errorOf puts the truth between the owner's ticks before and after the look.
func (p *probe) errorOf(ghost fix) float64 {
	track := p.tracks[ghost.name]
	i, _ := slices.BinarySearchFunc(track, ghost.at, func(f fix, at time.Time) int { return f.at.Compare(at) })
	if i == 0 || i == len(track) {
		return math.Inf(1)
	}
	a, b := track[i-1], track[i]
	share := ghost.at.Sub(a.at).Seconds() / b.at.Sub(a.at).Seconds()
	return math.Hypot(a.x+(b.x-a.x)*share-ghost.x, a.z+(b.z-a.z)*share-ghost.z)
}

// ghosts is how many a player has on average.
func (s sightings) ghosts() float64 { return float64(len(s.errors)) / float64(s.looks) }

// within is the percentage of ghosts that were within the bound, if each look should
// have found so many. One that was missing counts as out of it.
func (s sightings) within(expected float64) float64 {
	near, _ := slices.BinarySearch(s.errors, math.Nextafter(bound, 1))
	return 100 * float64(near) / max(expected*float64(s.looks), float64(len(s.errors)))
}

func (s sightings) percentile(p float64) float64 {
	if len(s.errors) == 0 {
		return math.NaN()
	}
	return s.errors[int(p/100*float64(len(s.errors)-1))]
}
