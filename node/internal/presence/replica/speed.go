package replica

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"paranode/node/internal/presence/replica/reckon"
	"paranode/node/internal/presence/replica/wire"
)

const (
	// Corrections lengthen a ghost's path, so it may go faster by speedMargin, and
	// save up slackTime of travel and slackLength metres for when updates bunch.
	speedMargin, slackTime, slackLength = 1.15, 0.5, 1.0
	// trailLife is how long a player out of sight is held to where it was last seen.
	// One that has left the world may come in anywhere after leftTrailLife.
	trailLife, leftTrailLife = 5 * time.Minute, 10 * time.Second
	// warpLife is how long a player in sight has to make an excused leap.
	warpLife = 10 * time.Second
	// warpWait is how long a ghost is held before that is reported: the host's word
	// of a leap may be just behind it.
	warpWait = 300 * time.Millisecond
)

// leash is a ghost's account with the speed limit.
type leash struct {
	// spent is the metres of its slack that were gone at a time.
	spent      float64
	at         time.Duration
	complainAt time.Duration
	held       bool
	// corrected says that an update has come since the last Advance. marked is where
	// the one before that left the ghost, with markedSpent at markedAt, if hasMark.
	corrected, hasMark bool
	marked             vec
	markedSpent        float64
	markedAt           time.Duration
}

func (l *leash) mark(p vec) {
	l.corrected, l.hasMark, l.marked, l.markedSpent, l.markedAt = false, true, p, l.spent, l.at
}

// trail is what the speed limit knows of a player apart from its ghost.
type trail struct {
	seen    bool
	last    vec
	leash   leash
	warps   []warp
	expires time.Duration
}

type warp struct {
	to vec
	at time.Duration
}

type toldWarp struct {
	node string
	warp
}

// effort is the length of a step as the limit counts it: falling is free.
func effort(step vec) float64 { return max(reckon.Length(vec{step[0], 0, step[2]}), step[1]) }

func (t *Table) slack() float64 { return slackLength + float64(slackTime*t.rules.SpeedLimit) }

func (t *Table) reach(d time.Duration) float64 {
	return float64(speedMargin * t.rules.SpeedLimit * max(d, 0).Seconds())
}

func (t *Table) limits(e *entity) bool {
	return t.rules.SpeedLimit > 0 && t.now >= e.pardonEnd && (e.borrower != "" || !e.id.Maker.Hosted())
}

// retrace lets a ghost that has been reckoned a long way astray, as when its owner or
// its link stalls, be where it could have gone instead.
func (t *Table) retrace(e *entity) {
	l := &e.leash
	if !l.corrected || !l.hasMark || !t.limits(e) {
		return
	}
	truth := e.predict(t.now).Position
	strayed := min(float64(speedMargin*effort(e.motion.Position.Sub(l.marked))), t.reach(t.now-l.markedAt))
	spent := l.markedSpent + effort(truth.Sub(l.marked)) - strayed
	if effort(truth.Sub(e.motion.Position)) > t.slack()-l.spent && spent <= t.slack() {
		e.motion.Position, e.blend, l.spent, l.at = truth, reckon.Blend{}, max(spent, 0), t.now
	}
}

// restrain gives as much of a ghost's motion as the speed limit allows.
func (t *Table) restrain(e *entity, m Motion) Motion {
	if !t.limits(e) {
		return m
	}
	// Standing still saves up no more than the slack, but this member's own stall is not held against it.
	stride := 100 * time.Millisecond
	if !t.cfg.Lockstep {
		stride = max(stride, t.stride)
	}
	earned := t.reach(t.now - e.leash.at)
	spent := max(e.leash.spent-earned, -t.reach(stride))
	m, held := t.hold(e, e.motion.Position, m, spent, warpLife)
	// A velocity moves nothing here, until the thing is thrown.
	if speed := effort(m.Velocity); speed > speedMargin*t.rules.SpeedLimit || held && speed > t.rules.SpeedLimit {
		m.Velocity = reckon.Scale(m.Velocity, t.rules.SpeedLimit/speed)
	}
	if held && !e.leash.held {
		e.leash.complainAt = max(e.leash.complainAt, t.now+warpWait)
	}
	if e.leash.held = held; held && t.now >= e.leash.complainAt {
		e.leash.complainAt = t.now + time.Second
		t.report(Speeding, e, "")
	}
	return m
}

// hold moves a ghost from a place towards a motion, with some of its slack spent.
func (t *Table) hold(e *entity, from vec, m Motion, spent float64, warpAge time.Duration) (_ Motion, held bool) {
	step := m.Position.Sub(from)
	cost, credit := effort(step), max(t.slack()-spent, 0)
	switch e.leash.at = t.now; {
	case cost <= credit:
		e.leash.spent = max(spent+cost, 0)
		return m, false
	case t.excused(e, m.Position, warpAge):
		e.leash.spent = 0
		e.leash.mark(m.Position)
		return m, false
	}
	e.leash.spent = t.slack()
	part := reckon.Scale(step, credit/cost)
	if step[1] < 0 {
		part[1] = step[1]
	}
	m.Position = from.Add(part)
	return m, true
}

// excused uses up a warp from whose end an avatar could have come to a place, and
// those before it.
func (t *Table) excused(e *entity, p vec, maxAge time.Duration) bool {
	tr := t.trails[e.id.Maker.Node]
	if tr == nil {
		return false
	}
	for i, w := range tr.warps {
		age := t.now - w.at
		if age < maxAge && effort(p.Sub(w.to)) <= t.slack()+t.reach(age+coast) {
			tr.warps = slices.Delete(tr.warps, 0, i+1)
			return true
		}
	}
	return false
}

func (t *Table) trail(node string) *trail {
	if t.trails[node] == nil {
		if len(t.trails) >= maxTrails {
			t.thinTrails()
		}
		t.trails[node] = new(trail)
	}
	t.trails[node].expires = t.now + trailLife
	return t.trails[node]
}

// thinTrails forgets the half that will expire first.
func (t *Table) thinTrails() {
	nodes := slices.SortedFunc(maps.Keys(t.trails), func(a, b string) int {
		return cmp.Or(cmp.Compare(t.trails[a].expires, t.trails[b].expires), cmp.Compare(a, b))
	})
	for _, node := range nodes[:len(nodes)/2] {
		delete(t.trails, node)
	}
}

func (t *Table) leaveTrail(e *entity) {
	if t.rules.SpeedLimit > 0 && !e.id.Maker.Hosted() {
		tr := t.trail(e.id.Maker.Node)
		tr.seen, tr.last, tr.leash = true, e.motion.Position, e.leash
		tr.leash.at = t.now
	}
}

func (t *Table) shortenTrail(node string) {
	if tr := t.trails[node]; tr != nil {
		tr.expires = min(tr.expires, t.now+leftTrailLife)
	}
}

// resumeTrail has an avatar appear no farther off than it could have gone unseen.
func (t *Table) resumeTrail(e *entity) {
	e.leash = leash{at: t.now}
	if tr := t.trails[e.id.Maker.Node]; tr != nil && tr.seen && t.now < tr.expires && t.rules.SpeedLimit > 0 {
		e.leash.complainAt = tr.leash.complainAt
		e.motion, _ = t.hold(e, tr.last, e.motion, tr.leash.spent-t.reach(t.now-tr.leash.at), t.now-tr.leash.at+warpLife)
	}
}

// Warp tells everyone that a host has sent a player somewhere, so that the leap
// does not count against the speed limit.
func (t *Table) Warp(node string, to vec) {
	if !t.cfg.Self.Hosted() || node == "" || len(node) > maxName {
		return
	}
	to = reckon.Clamp(to, reckon.MaxCoordinate)
	t.excuse(node, to)
	for _, l := range t.order {
		t.tellWarp(l, node, to)
	}
	if t.book != nil && t.now < warpLife && len(t.warps) < maxTrails {
		t.warps = append(t.warps, toldWarp{node, warp{to, t.now}})
	}
}

func (t *Table) tellWarp(l *link, node string, to vec) {
	if !l.choked() {
		l.post(recWarp, t.scratch().Text(node).Point(to, 1))
	}
}

// repeatWarps tells a peer of those that it missed while it was finding a new host.
func (t *Table) repeatWarps(l *link) {
	t.warps = slices.DeleteFunc(t.warps, func(w toldWarp) bool { return t.now-w.at > warpLife })
	for _, w := range t.warps {
		t.tellWarp(l, w.node, w.to)
	}
}

func (t *Table) hearWarp(l *link, r *wire.Reader) error {
	node, to := r.Text(maxName), r.Point(1)
	if r.Err != nil || !l.peer.Hosted() || node == "" {
		return errRole
	}
	t.excuse(node, to)
	return nil
}

func (t *Table) excuse(node string, to vec) {
	tr := t.trail(node)
	if tr.warps = append(tr.warps, warp{to, t.now}); len(tr.warps) > maxWarps {
		tr.warps = slices.Delete(tr.warps, 0, 1)
	}
}
