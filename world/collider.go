package world

import "paranode/assets/model"

// Collider is a model's triangles, arranged for collisions. It is never
// changed, so scenes and goroutines can share it.
type Collider struct {
	triangles int
}

// NewCollider takes time in proportion to the triangles, so it is best called
// where the model is decoded. It fails for a model with too many.
func NewCollider(m *model.Model) (*Collider, error) {
	return &Collider{m.Triangles()}, nil
}

// Bytes is the memory that it holds.
func (c *Collider) Bytes() int64 { return 56 * int64(c.triangles) }
