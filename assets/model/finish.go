package model

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"paranode/assets/internal/spatial"
)

// motion is what Finish works out about a rig.
type motion struct {
	reach box3
	cost  int
}

// Finish is a decoder's last step, once it has set Rig and before the model is
// shared. It checks the rig, skins and morph targets against the limits and each
// other, so that Pose can neither panic nor give a number that is not finite, and
// it works out Reach. After an error the model may be used only without its Rig.
//
// It mends, in place, what exporters are careless of: rotations, normals and
// vertex weights are normalised, a vertex with no weight follows the skin's first
// joint, a node with no morph weights gets zeros, channels with no keys go,
// and names are cut to maxName.
func (m *Model) Finish() error {
	if m.Rig == nil {
		return nil
	}
	if err := m.Rig.check(); err != nil {
		return err
	}
	m.Rig.cutNames()
	cost := m.poseCost()
	if cost > MaxPoseCost {
		return fmt.Errorf("a pose is over the limit of %d moving vertices or their like", MaxPoseCost)
	}
	for i := range m.Parts {
		if err := m.Parts[i].check(len(m.Rig.Nodes)); err != nil {
			return fmt.Errorf("part %d: %w", i, err)
		}
	}
	reach, err := m.findReach()
	if err == nil {
		m.motion = &motion{reach, cost}
	}
	return err
}

var errMagnitude = fmt.Errorf("it has a number that is not finite, or is beyond %g", maxMagnitude)

func moderate[T float32 | float64](numbers ...T) bool {
	return !slices.ContainsFunc(numbers, func(v T) bool { return !(math.Abs(float64(v)) <= maxMagnitude) })
}

func (r *Rig) check() error {
	channels, numbers := 0, 0
	for i := range r.Clips {
		clip := &r.Clips[i]
		clip.Channels = slices.DeleteFunc(clip.Channels, func(c Channel) bool { return len(c.Times) == 0 })
		channels += len(clip.Channels)
		for _, c := range clip.Channels {
			numbers += len(c.Times) + len(c.Values)
		}
	}
	for _, limit := range []struct {
		count, most int
		of          string
	}{
		{len(r.Nodes), MaxNodes, "nodes"}, {len(r.Clips), MaxClips, "animations"},
		{channels, MaxChannels, "animation channels"}, {numbers, MaxKeyNumbers, "numbers in animation keys"},
	} {
		if limit.count > limit.most {
			return fmt.Errorf("the rig is over the limit of %d %s", limit.most, limit.of)
		}
	}
	for i := range r.Nodes {
		if err := r.Nodes[i].check(i); err != nil {
			return fmt.Errorf("node %.60q: %w", r.Nodes[i].Name, err)
		}
	}
	for i := range r.Clips {
		if err := r.Clips[i].check(r.Nodes); err != nil {
			return fmt.Errorf("animation %.60q: %w", r.Clips[i].Name, err)
		}
	}
	return nil
}

func (n *Node) check(index int) error {
	switch {
	case n.Parent < -1 || n.Parent >= index:
		return errors.New("it does not come after its parent")
	case len(n.Weights) > MaxTargets:
		return errTargets
	case !moderate(n.Translation[:]...) || !moderate(n.Rotation[:]...) || !moderate(n.Scale[:]...) || !moderate(n.Weights...):
		return errMagnitude
	}
	(*spatial.Quaternion)(&n.Rotation).Normalize()
	return nil
}

func (c *Clip) check(nodes []Node) error {
	if c.Duration < 0 || !moderate(c.Duration) {
		return fmt.Errorf("it lasts %v seconds", c.Duration)
	}
	for i := range c.Channels {
		if err := c.Channels[i].check(nodes); err != nil {
			return fmt.Errorf("channel %d: %w", i, err)
		}
	}
	return nil
}

func (c *Channel) check(nodes []Node) error {
	if c.Node < 0 || c.Node >= len(nodes) || c.Property > Weights || c.Curve > Cubic {
		return errors.New("its node, property or curve is unknown")
	}
	node, values := &nodes[c.Node], len(c.Times)*c.perKey()
	if c.Property == Weights && len(node.Weights) == 0 {
		node.Weights = make([]float32, min(len(c.Values)/values, MaxTargets))
	}
	width := [...]int{Translation: 3, Rotation: 4, Scale: 3, Weights: len(node.Weights)}[c.Property]
	switch {
	case len(c.Values) != values*width:
		return fmt.Errorf("it has %d numbers where its keys need %d", len(c.Values), values*width)
	case !moderate(c.Times...) || !moderate(c.Values...):
		return errMagnitude
	case !slices.IsSorted(c.Times):
		return errors.New("its keys go back in time")
	}
	for key := 0; c.Property == Rotation && key < len(c.Times); key++ {
		v := c.Values[(key*c.perKey()+c.perKey()/2)*width:]
		q := spatial.Quaternion{float64(v[0]), float64(v[1]), float64(v[2]), float64(v[3])}
		q.Normalize()
		v[0], v[1], v[2], v[3] = float32(q[0]), float32(q[1]), float32(q[2]), float32(q[3])
	}
	return nil
}
