package replica

import (
	"slices"
	"time"

	"paranode/node/internal/presence/replica/reckon"
	"paranode/node/internal/presence/replica/wire"
)

// needs are what a peer has yet to be told of an entity.
type needs uint8

const (
	needMotion needs = 1 << iota
	needForm
	needFields
	needOwner
	needLease
	// likeMotion is sent only if a message is going anyway.
	likeMotion
)

// view is one entity as one peer has it.
type view struct {
	entity *entity
	link   *link
	// inEntity and inLink are its places in their lists.
	inEntity, inLink int
	handle           uint64
	// shown says that the peer has been told of it, and ended that it is to be forgotten.
	shown, ended, listed, leapt bool
	// mild says that the motion which is due can wait a tick.
	mild   bool
	needs  needs
	fields []change
	// base is the last motion on the link. The peer predicts by course, from sentAt;
	// the two differ if that was reflected.
	base      wire.State
	course    reckon.Course
	reflected bool

	sentAt, dueAt, reformAt time.Duration
	// sight is how well the peer saw it at seenAt.
	sight  sight
	seenAt time.Duration
	// passedAt is the last tick whose upload did not reach it.
	passedAt int64
}

// change is a field that a peer has the wrong value of. known says that it has one.
type change struct {
	name  string
	known bool
}

// show has a peer hold an entity, if it does not already.
func (t *Table) show(l *link, e *entity) *view {
	v := l.views[e]
	if v == nil {
		v = &view{entity: e, link: l, inEntity: len(e.views), inLink: len(l.viewList), sight: plain, seenAt: t.now}
		l.views[e], l.viewList, e.views = v, append(l.viewList, v), append(e.views, v)
		t.want(v, needMotion)
	}
	return v
}

func (t *Table) hide(v *view) {
	e, l := v.entity, v.link
	last := e.views[len(e.views)-1]
	e.views[v.inEntity], last.inEntity = last, v.inEntity
	e.views = slices.Delete(e.views, len(e.views)-1, len(e.views))
	last = l.viewList[len(l.viewList)-1]
	l.viewList[v.inLink], last.inLink = last, v.inLink
	l.viewList = slices.Delete(l.viewList, len(l.viewList)-1, len(l.viewList))
	delete(l.views, e)
	if v.ended = true; v.shown {
		l.hides, l.urgent = append(l.hides, v.handle), true
	}
}

func (t *Table) want(v *view, more needs) {
	if v.needs&^likeMotion == 0 {
		v.dueAt = t.now
	}
	if v.needs |= more; !v.listed {
		v.listed, v.link.due = true, append(v.link.due, v)
	}
}

// offer starts telling others of an entity.
func (t *Table) offer(e *entity) {
	e.watch.Start(e.motion)
	t.interest.place(e, t.tick)
	t.interest.fresh = append(t.interest.fresh, e)
	t.stir(e)
	for _, l := range t.order {
		if l.peer.Hosted() {
			t.show(l, e)
		}
	}
}

func (t *Table) withdraw(e *entity) {
	t.interest.remove(e, t.tick)
	for len(e.views) > 0 {
		t.hide(e.views[len(e.views)-1])
	}
}
