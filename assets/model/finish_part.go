package model

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

var errTargets = fmt.Errorf("it is over the limit of %d morph targets", MaxTargets)

func (p *Part) bends() bool { return p.skinned() || p.Node >= 0 && len(p.Mesh.Targets) > 0 }

func (p *Part) check(nodes int) error {
	if p.Node < -1 || p.Node >= nodes {
		return fmt.Errorf("there is no node %d", p.Node)
	}
	if !p.bends() {
		return nil
	}
	if err := p.Mesh.checkVectors(); err != nil || !p.skinned() {
		return err
	}
	if err := p.Skin.check(nodes); err != nil {
		return err
	}
	return p.Mesh.checkWeights(len(p.Skin.Joints))
}

func (s *Skin) check(nodes int) error {
	if len(s.Joints) == 0 || len(s.Joints) > MaxJoints || len(s.InverseBinds) != len(s.Joints) {
		return fmt.Errorf("its skin has %d joints and %d matrices: it needs as many of each, from 1 to %d",
			len(s.Joints), len(s.InverseBinds), MaxJoints)
	}
	for i, node := range s.Joints {
		if node < 0 || node >= nodes {
			return fmt.Errorf("there is no node %d to be a joint", node)
		}
		if !moderate(s.InverseBinds[i][:]...) {
			return errMagnitude
		}
	}
	return nil
}

func (m *Mesh) checkVectors() error {
	if len(m.Targets) > MaxTargets {
		return errTargets
	}
	lists := [][][3]float32{m.Positions, m.Normals}
	for _, target := range m.Targets {
		lists = append(lists, target.Positions, target.Normals)
	}
	for _, list := range lists {
		if len(list) != 0 && len(list) != len(m.Positions) {
			return fmt.Errorf("it has %d normals or morph offsets for %d positions", len(list), len(m.Positions))
		}
		if slices.ContainsFunc(list, func(v [3]float32) bool { return !moderate(v[:]...) }) {
			return errMagnitude
		}
	}
	for i, n := range m.Normals {
		setUnit(&m.Normals[i], n[0], n[1], n[2])
	}
	return nil
}

func (m *Mesh) checkWeights(joints int) error {
	if len(m.Joints) != len(m.Positions) || len(m.Weights) != len(m.Positions) {
		return errors.New("it does not have joints and weights for each position")
	}
	for i := range m.Weights {
		j, w := &m.Joints[i], &m.Weights[i]
		if !moderate(w[:]...) {
			return errMagnitude
		}
		total := float32(0)
		for k := range w {
			if w[k] <= 0 {
				j[k], w[k] = 0, 0
			}
			if int(j[k]) >= joints {
				return fmt.Errorf("vertex %d follows joint %d of a skin that has %d", i, j[k], joints)
			}
			total += w[k]
		}
		if total == 0 {
			w[0], total = 1, 1
		}
		for k := range w {
			w[k] /= total
		}
		// Skinning takes a first weight of 1 to be the only one.
		if math.Abs(float64(w[0])-1) < 1e-6 {
			*w = [4]float32{1}
		}
	}
	return nil
}
