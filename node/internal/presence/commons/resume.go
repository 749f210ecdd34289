package commons

import (
	"cmp"
	"slices"
	"time"

	"paranode/node/internal/presence/seat"
)

// A group that keeps records is resuming from its start until Begin. It finds its
// members again in that time, and tells them nothing that its scripts may yet change.

// await keeps the place of one who followed an earlier warden. Others are not told of it
// until it is back, since it may have left after the checkpoint.
func (c *Commons) await(v *visitor, patience time.Duration) {
	w := c.ward
	v.awaited, v.goneAt = true, c.now+patience
	w.missing, w.settledAt = append(w.missing, v), max(w.settledAt, v.goneAt+wordTime)
	w.seat(v)
}

// Resuming reports whether the group has yet to Begin.
func (c *Commons) Resuming() bool { return c.resuming }

// Waiting reports whether a hosted group has players, whose places may time out.
func (c *Commons) Waiting() bool { return !c.playing() && len(c.roster.members) > 0 }

// Expected reports whether a group that is resuming should wait for a node. The last
// host's may well have been killed.
func (c *Commons) Expected(node string) bool {
	return node != c.lastNode && (!c.clock.longStop() || c.lastNode != c.cfg.Self.Node)
}

// Begin says that the group's scripts have started.
func (c *Commons) Begin() {
	if !c.resuming {
		return
	}
	if c.resuming, c.clock.open = false, false; c.ward == nil || !c.clock.longStop() {
		return
	}
	for _, v := range c.ward.missing {
		if v.awaited && c.links[v.seat] == nil {
			v.goneAt = c.now
		}
	}
}

// Returning reports whether a hosted group has just started from an earlier host's
// records. Others' links with that host may still look alive, so it must call them.
func (c *Commons) Returning() bool { return c.lastNode != "" && c.now <= returnTime }

// Absent lists the players whom a hosted group has from an earlier start, and has yet
// to hear from.
func (c *Commons) Absent() (absent []seat.ID) {
	if !c.Returning() {
		return nil
	}
	for node := range c.roster.members {
		if player := seat.Player(node); c.links[player] == nil {
			absent = append(absent, player)
		}
	}
	slices.SortFunc(absent, seat.Compare)
	return absent
}

// Warps calls back with each teleport that has yet to be confirmed.
func (c *Commons) Warps(each func(node string, to [3]float64)) {
	for _, peer := range c.post.addressees() {
		for _, p := range c.post.parcels[peer] {
			if p.order.To != nil {
				each(peer.Node, *p.order.To)
			}
		}
	}
}

// resume starts from the clock that was saved, by this node's calendar.
func (k *clock) resume(head savedHead, node string, warden bool) {
	k.saved = microseconds(head.Clock)
	if k.offset, k.read = k.saved, k.saved; head.Node == node {
		k.lead = microseconds(head.Lead)
	} else {
		k.open = warden && head.Node != ""
		k.polled = k.open
	}
}

// longStop reports whether the group seems to have been away too long for its members
// to have waited.
func (k *clock) longStop() bool { return k.saved > 0 && k.offset-k.saved > longStop }

// vote takes a returning member's reading of the world's clock. Nodes' calendars differ,
// so only those who went on counting can say how long the group was away. Once scripts
// have read the clock only the first word counts.
func (k *clock) vote(arrived time.Duration, reading int64) {
	if !k.polled || reading < 0 || reading > latest.Microseconds() || !k.open && len(k.votes) > 0 {
		return
	}
	offset := microseconds(reading) - arrived
	if offset < k.saved-wordTime || offset-k.saved > longStop {
		return
	}
	at, _ := slices.BinarySearch(k.votes, offset)
	k.votes = slices.Insert(k.votes, at, offset)
	middle := k.votes[(len(k.votes)-1)/2 : len(k.votes)/2+1]
	k.offset = max(k.saved, slices.MinFunc(middle, func(a, b time.Duration) int {
		return cmp.Compare((a - k.calendar).Abs(), (b - k.calendar).Abs())
	}))
}
