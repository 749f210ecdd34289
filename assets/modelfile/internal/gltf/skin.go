package gltf

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"paranode/assets/internal/spatial"
	"paranode/assets/model"
)

const matrixWidth = 16

func (r *rigger) skin(index integer) (*model.Skin, error) {
	if known, ok := r.skins[index]; ok {
		return known, nil
	}
	source, err := at(r.doc.Skins, index, "skin")
	if err != nil {
		return nil, err
	}
	if len(source.Joints) > model.MaxJoints {
		return nil, fmt.Errorf("its skin is over the limit of %d joints", model.MaxJoints)
	}
	if err := r.keyNumbers.spend(len(source.Joints) * matrixWidth); err != nil {
		return nil, err
	}
	s := &model.Skin{Joints: make([]int, len(source.Joints)), InverseBinds: make([][16]float64, len(source.Joints))}
	for i, joint := range source.Joints {
		if s.Joints[i], err = r.node(joint, 1); err != nil {
			return nil, err
		}
		s.InverseBinds[i] = spatial.Identity()
	}
	if source.InverseBindMatrices != nil {
		if err := r.readMatrices(*source.InverseBindMatrices, s.InverseBinds); err != nil {
			return nil, fmt.Errorf("inverse bind matrices: %w", err)
		}
	}
	r.skins[index] = s
	return s, nil
}

func (r *rigger) readMatrices(accessor integer, matrices [][16]float64) error {
	a, err := r.array(accessor, matrixWidth, matrixWidth)
	if err != nil {
		return err
	}
	if a.count < len(matrices) {
		return fmt.Errorf("there are %d for %d joints", a.count, len(matrices))
	}
	if err := r.keyNumbers.spend((a.count - len(matrices)) * matrixWidth); err != nil {
		return err
	}
	clear(matrices)
	return a.each(func(i, c int, value float64) {
		if i < len(matrices) {
			matrices[i][c] = value
		}
	})
}

// influences is the four strongest joints of each vertex, strongest first.
type influences struct {
	joints  [][4]uint16
	weights [][4]float32
}

// influenceKey is a primitive's accessors of joints and of weights.
type influenceKey struct {
	sets            int
	joints, weights [maxInfluenceSets]integer
}

func (r *rigger) influencesOf(p *primitive, vertices int) (*influences, error) {
	var key influenceKey
	for ; key.sets < maxInfluenceSets; key.sets++ {
		joints, hasJoints := p.Attributes[fmt.Sprint("JOINTS_", key.sets)]
		weights, hasWeights := p.Attributes[fmt.Sprint("WEIGHTS_", key.sets)]
		if hasJoints != hasWeights {
			return nil, errors.New("its joints and weights are not in pairs")
		}
		if !hasJoints {
			break
		}
		key.joints[key.sets], key.weights[key.sets] = joints, weights
	}
	if key.sets > 1 {
		r.warn("a vertex follows only its 4 strongest joints")
	}
	in, ok := r.influences[key]
	for set := 0; !ok && set < key.sets; set++ {
		joints, badJoints := attribute[[4]float32](r.decoder, p.Attributes, fmt.Sprint("JOINTS_", set))
		weights, badWeights := attribute[[4]float32](r.decoder, p.Attributes, fmt.Sprint("WEIGHTS_", set))
		if err := cmp.Or(badJoints, badWeights, r.elements.spend(vertices)); err != nil {
			return nil, err
		}
		if len(joints) != vertices || len(weights) != vertices {
			return nil, fmt.Errorf("it has %d joints and %d weights for %d positions", len(joints), len(weights), vertices)
		}
		if in == nil {
			in = &influences{make([][4]uint16, vertices), make([][4]float32, vertices)}
		}
		for i := range vertices {
			for k, weight := range weights[i] {
				in.offer(i, uint16(clamp(joints[i][k], math.MaxUint16)), weight)
			}
		}
	}
	r.influences[key] = in
	return in, nil
}

// offer gives a vertex a joint, if that is stronger than one that it has.
func (in *influences) offer(vertex int, joint uint16, weight float32) {
	joints, weights := &in.joints[vertex], &in.weights[vertex]
	for k := range weights {
		if weight > weights[k] {
			joints[k], joint = joint, joints[k]
			weights[k], weight = weight, weights[k]
		}
	}
}
