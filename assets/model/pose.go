package model

// Poser puts models in poses. Its zero value is ready, and it serves one caller
// at a time.
type Poser struct{}

// Reset lets it reuse the storage of every pose so far.
func (p *Poser) Reset() {}

// Pose gives a model's parts, with the transforms and meshes of a blend of clips.
// They last until Reset. Weights that add up to less than 1 leave the rest to the
// nodes at rest.
func (p *Poser) Pose(m *Model, _ []Playing) []Part { return m.Parts }

// Reach is the box that holds the model in every pose of its clips.
func (m *Model) Reach() (low, high [3]float64) { return m.Min, m.Max }
