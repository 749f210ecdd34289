package model

import "paranode/assets/internal/spatial"

// skeleton blends clips into the places of a rig's nodes.
type skeleton struct {
	// world takes each node's frame to model space.
	world []spatial.Matrix

	sums    []nodeSum
	weights []float64 // of every node's morph targets
	value   []float64 // one channel's
}

// nodeSum adds up what the clips want of one node.
type nodeSum struct {
	translation, scale spatial.Vector
	rotation           spatial.Quaternion
	// shares is, for each Property, the weight of the clips that have set it.
	shares [Weights + 1]float64
	// Its morph weights are weights[first:end].
	first, end int
}

func (s *skeleton) weightsOf(node int) []float64 {
	return s.weights[s.sums[node].first:s.sums[node].end]
}

func (s *skeleton) pose(rig *Rig, playing []Playing) {
	s.start(rig)
	total := 0.0
	for _, p := range playing {
		total += p.share(rig)
	}
	for _, p := range playing {
		if share := p.share(rig) / max(total, 1); share > 0 {
			channels := rig.Clips[p.Clip].Channels
			for i := range channels {
				s.add(&channels[i], p.Time, share)
			}
		}
	}
	for i := range rig.Nodes {
		s.place(i, &rig.Nodes[i])
	}
}

// share is p's weight, or zero if it cannot be played.
func (p Playing) share(rig *Rig) float64 {
	if p.Clip < 0 || p.Clip >= len(rig.Clips) || !(p.Weight > 0) {
		return 0
	}
	return min(p.Weight, maxMagnitude)
}

func (s *skeleton) start(rig *Rig) {
	s.world, s.sums = resized(s.world, len(rig.Nodes)), resized(s.sums, len(rig.Nodes))
	clear(s.sums)
	count := 0
	for i := range rig.Nodes {
		s.sums[i].first = count
		count += len(rig.Nodes[i].Weights)
		s.sums[i].end = count
	}
	s.weights = resized(s.weights, count)
	clear(s.weights)
}

func (s *skeleton) add(c *Channel, time, share float64) {
	node := &s.sums[c.Node]
	node.shares[c.Property] += share
	var sum []float64
	switch c.Property {
	case Translation:
		sum = node.translation[:]
	case Rotation:
		sum = node.rotation[:]
	case Scale:
		sum = node.scale[:]
	case Weights:
		sum = s.weightsOf(c.Node)
	}
	s.value = resized(s.value, len(sum))
	c.sample(s.value, time)
	if c.Property == Rotation {
		addTurn(&node.rotation, (*spatial.Quaternion)(s.value), share)
	} else {
		addScaled(sum, s.value, share)
	}
}

// place leaves to the node at rest what the clips have not taken.
func (s *skeleton) place(index int, rest *Node) {
	sum := &s.sums[index]
	addScaled(sum.translation[:], rest.Translation[:], 1-sum.shares[Translation])
	addScaled(sum.scale[:], rest.Scale[:], 1-sum.shares[Scale])
	addScaled(s.weightsOf(index), rest.Weights, 1-sum.shares[Weights])
	addTurn(&sum.rotation, (*spatial.Quaternion)(&rest.Rotation), 1-sum.shares[Rotation])
	sum.rotation.Normalize()
	world := &s.world[index]
	world.Compose(&sum.translation, &sum.rotation, &sum.scale)
	if rest.Parent >= 0 {
		world.Product(&s.world[rest.Parent], world)
	}
}

func addScaled[T float32 | float64](sum []float64, value []T, share float64) {
	for i := range sum {
		sum[i] += float64(share * float64(value[i]))
	}
}

// addTurn adds whichever of q and -q, which are one rotation, is nearer to sum.
func addTurn(sum, q *spatial.Quaternion, share float64) {
	if sum.Dot(q) < 0 {
		share = -share
	}
	addScaled(sum[:], q[:], share)
}
