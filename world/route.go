package world

import (
	"cmp"
	"slices"

	"paranode/world/internal/collide"
	"paranode/world/internal/geom"
	"paranode/world/internal/nav"
	"paranode/world/internal/paging"
)

// progress is how a walker is getting on with its first order.
type progress struct {
	// nearest is the closest that it has been to its next corner, idle ticks ago.
	nearest float64
	idle    int32
	// waiting is the ticks left before it tries again.
	waiting int32
	// outlook is how many tiles round it it has asked for, to find a way.
	outlook int32
	// It has been stuck tries times near stuckAt, alone of them with no walker near,
	// and has planned plans times since it was closest to its goal, at best.
	tries, alone, plans int32
	stuckAt             geom.Vec2
	best                float64
	// obstacle is the character that it cannot get past, and wary the one that made
	// it try again. The next plan then goes round those that stand near.
	obstacle, wary *Object

	yielding
}

func (a *actor) straight() bool {
	g := a.o.gait()
	return g.Straight || g.Flying || a.orders[0].roaming
}

// plan starts to look for a way to the first order's point.
func (a *actor) plan() {
	s := a.o.scene
	if a.aim = a.orders[0].point; a.straight() {
		a.follow(nav.Found, a.aim)
		return
	}
	a.seeking = true
	if a.advance(firstSearchWork); !a.seeking {
		return
	}
	if !a.queued {
		a.queued, s.searches = true, append(s.searches, a)
	}
	if len(s.searches) > maxBegun {
		a.search.Release()
		a.search = nil
	}
}

func (a *actor) begin() {
	query := nav.Query{Body: a.o.mover(), From: a.o.position, To: a.aim, Near: a.orders[0].amount}
	if a.wary != nil {
		query.Avoid = a.bystanders()
	}
	a.search = a.o.scene.planner.Begin(query)
}

// bystanders are the shapes of the nearest characters that are not walking.
func (a *actor) bystanders() []collide.Shape {
	o, s := a.o, a.o.scene
	s.avoided = s.avoided[:0]
	found := s.search(s.characters, o.area().Grown(4*lookAhead), maxPerceived)
	for _, other := range s.nearestFirst(o.position, found) {
		// Whoever is on the goal itself is walked up to.
		if len(s.avoided) < maxAvoided && o.bumps(other) && !other.Walking() && !a.atGoal(other) {
			s.avoided = append(s.avoided, other.shape())
		}
	}
	return s.avoided
}

// atGoal reports whether another character leaves no room at the order's point.
func (a *actor) atGoal(other *Object) bool {
	return other.position.Sub(a.orders[0].point).Flat().Len() < a.o.radius()+other.radius()
}

func (a *actor) advance(budget int) (work int) {
	if a.search == nil {
		a.begin()
	}
	outcome, work := a.search.Advance(budget)
	a.o.scene.work += int64(work)
	if outcome == nav.Searching {
		return work
	}
	if outcome == nav.Unreachable && a.search.Hampered() && a.o.draws() && a.outlook < maxOutlook {
		// There may be a way over ground that is not loaded, so have more loaded.
		a.outlook = max(2, 2*a.outlook)
		a.forgetRoute()
		a.waiting = paging.Fresh + 4*a.outlook*a.outlook
		return work
	}
	a.follow(outcome, a.search.Path()...)
	a.search.Release()
	a.search, a.seeking = nil, false
	return work
}

func (a *actor) follow(outcome nav.Outcome, route ...geom.Vec3) {
	room := cap(a.route)
	if len(route) > room && a.o.scene.full() && room > 0 {
		route, outcome = route[:room], nav.Partial
	}
	a.planned, a.outcome, a.route, a.corner = true, outcome, append(a.route[:0], route...), 0
	if a.nearest, a.idle = 0, 0; cap(a.route) != room {
		a.o.tidy()
	}
}

// advanceSearches shares a step's work among the first few, so that one long
// search holds up no short one, and few have much memory at once.
func (s *Scene) advanceSearches() {
	for budget := searchWork; budget > 0; {
		serving := 0
		for _, a := range s.searches {
			if !a.seeking {
				continue
			}
			budget -= moveWork + a.advance(searchWork/(4*maxSearching))
			if a.seeking {
				serving++
			}
			if serving == maxSearching || budget <= 0 {
				break
			}
		}
		if serving == 0 {
			return
		}
	}
}

// approach notes how far the next corner is after a tick's walking, and deals
// with getting no nearer.
func (a *actor) approach(distance float64) {
	o := a.o
	if a.bumped != nil && a.bumped.actor() != nil && a.bumped.actor().leader == o {
		a.shove(a.bumped)
	}
	if a.nearest == 0 || distance < a.nearest-geom.Mul(min(o.stride(), o.radius()), minProgress*float64(min(a.idle+1, shoveTicks))) {
		a.nearest, a.idle = distance, 0
		return
	}
	if a.halted && (a.meshDue || o.scene.land.book.Busy()) {
		return
	}
	a.idle++
	a.obstacle = cmp.Or(a.bumped, a.dodged, a.obstacle)
	switch {
	case o.gait().Flying:
		if a.idle >= climbTicks {
			a.giveUp(a.obstacle)
		}
	case a.idle < shoveTicks:
	case a.obstacle != nil && a.idle < stuckTicks:
		// In the open there is always a way round, which is quicker.
		if len(a.cover) > 0 || !a.covers || a.tries > 0 {
			a.shove(a.obstacle)
		}
	default:
		a.retry()
	}
}

// retry has a stuck walker look for another way, or give up.
func (a *actor) retry() {
	o, obstacle := a.o, a.obstacle
	if o.position.Flat().Sub(a.stuckAt).Len() > samePlace {
		a.tries, a.alone, a.stuckAt = 0, 0, o.position.Flat()
	}
	if a.tries++; slices.ContainsFunc(a.near, (*Object).Walking) {
		a.considerSqueezing()
	} else {
		a.alone++
	}
	if a.tries > crowdTries || a.alone > maxTries || a.orders[0].roaming || a.straight() && obstacle == nil || !a.replan() {
		a.giveUp(obstacle)
		return
	}
	if a.wary, a.obstacle = obstacle, nil; a.wary != nil {
		a.waiting = retryTicks
	}
}

// replan forgets the route, unless planning has long brought the walker no nearer.
func (a *actor) replan() bool {
	if distance := a.orders[0].point.Sub(a.o.position).Flat().Len(); a.best == 0 || distance < a.best-samePlace {
		a.best, a.plans = distance, 0
	}
	a.forgetRoute()
	a.plans++
	return a.plans <= maxPlans
}
