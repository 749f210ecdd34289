package recording

import "paranode/world"

// object is one thing in sight. Frames know it by its slot, since not all have an ID.
type object struct {
	slot int
	// seen is as last coded, but for its pose, which is in motion.
	seen   world.Visible
	motion motion
	// followed is as its last move was written. Keeping to it compresses better.
	followed bool
	// cell is where a reader has filed it.
	cell *cell
}

// news says what follows of an object. With none, a scene's list has ended.
type news struct{ moved, remodelled, resized, tinted, labelled, affected, gone, followed bool }

// code follows the news and the slot.
func (o *object) code(c *coder, n news, to *steps) {
	v := &o.seen
	if n.moved && n.followed {
		o.motion.code(c, to, objectChannels, c.lead)
	} else if n.moved {
		o.motion.code(c, to, objectChannels, swerve{})
	}
	if n.remodelled {
		wholes(c, &v.ID)
		shared(c, &v.Model, modelPart, codeModel)
		c.flags(&v.Tread.Character)
	}
	if n.resized {
		c.doubleRows(v.Scale[:])
	}
	if n.tinted {
		c.singleRows(v.Color[:])
	}
	if n.labelled {
		c.text(&v.Text)
	}
	if n.affected {
		optional(c, &v.Effects, codeEffects)
	}
}

// codeNews has the slot as its distance from the last in the list.
func codeNews(c *coder, n *news, distance *int) {
	if c.flags(&n.moved, &n.remodelled, &n.resized, &n.tinted, &n.labelled, &n.affected, &n.gone, &n.followed); *n != (news{}) {
		wholes(c, distance)
	}
}

// roll is a writer's list of a scene's objects. It looks only at those whose
// cluster is not the last snapshot's.
type roll struct {
	clusters []*world.Cluster
	members  map[*world.Cluster]*members
	// loose were in clusters that have gone, and have not been met again.
	loose map[world.ID]*object
	left  []*object
	// round counts the calls of write, and slots the objects. last was the last written.
	round, slots, last int
}

type members struct {
	objects []*object
	round   int
}

func (r *roll) write(c *coder, clusters []*world.Cluster) {
	if r.members == nil {
		r.members, r.loose = map[*world.Cluster]*members{}, map[world.ID]*object{}
	}
	r.round, r.last = r.round+1, 0
	for _, cluster := range clusters {
		if m := r.members[cluster]; m != nil {
			m.round = r.round
		}
	}
	for _, cluster := range r.clusters {
		if m := r.members[cluster]; m != nil && m.round != r.round {
			delete(r.members, cluster)
			r.left = append(r.left, m.objects...)
		}
	}
	for _, o := range r.left {
		if r.loose[o.seen.ID] == nil {
			r.loose[o.seen.ID] = o
		} else {
			r.tell(c, o, news{gone: true}, nil)
		}
	}
	for _, cluster := range clusters {
		if r.members[cluster] == nil {
			r.members[cluster] = &members{r.meet(c, cluster), r.round}
		}
	}
	for _, o := range r.left {
		if len(r.loose) > 0 && r.loose[o.seen.ID] == o {
			delete(r.loose, o.seen.ID)
			r.tell(c, o, news{gone: true}, nil)
		}
	}
	clear(r.left)
	r.clusters, r.left = clusters, r.left[:0]
	codeNews(c, &news{}, nil)
}

func (r *roll) meet(c *coder, cluster *world.Cluster) []*object {
	objects := make([]*object, len(cluster.Objects))
	for i := range cluster.Objects {
		v := &cluster.Objects[i]
		o := r.loose[v.ID]
		if delete(r.loose, v.ID); o == nil {
			o, r.slots = &object{slot: r.slots}, r.slots+1
		}
		was, to := &o.seen, stepsOf(v)
		n := news{
			moved: to != o.motion.at || !o.motion.begun, remodelled: v.ID != was.ID || v.Model != was.Model || v.Tread.Character != was.Tread.Character,
			resized: v.Scale != was.Scale, tinted: v.Color != was.Color, labelled: v.Text != was.Text, affected: v.Effects != was.Effects,
		}
		if n.moved {
			o.followed = o.motion.follows(&to, c.lead, o.followed)
			n.followed = o.followed
		}
		if objects[i], o.seen = o, *v; n != (news{}) {
			r.tell(c, o, n, &to)
		}
	}
	return objects
}

func (r *roll) tell(c *coder, o *object, n news, to *steps) {
	distance := o.slot - r.last
	r.last = o.slot
	codeNews(c, &n, &distance)
	o.code(c, n, to)
}
