package world

import (
	"errors"
	"fmt"
	"math"

	"paranode/assets/model"
	"paranode/world/internal/collide"
	"paranode/world/internal/geom"
)

// Collider is a model's triangles, arranged for collisions. It is never
// changed, so scenes and goroutines can share it.
type Collider struct {
	mesh *collide.Mesh
	// glazed says that some of it can be seen through.
	glazed bool
}

// NewCollider takes time in proportion to the triangles, so it is best called
// where the model is decoded. It fails for a model with too many.
func NewCollider(m *model.Model) (*Collider, error) {
	count := m.Triangles()
	if count > collide.MaxTriangles {
		return nil, fmt.Errorf("it has %d triangles, and a collider may have %d: collide with a simpler model", count, collide.MaxTriangles)
	}
	triangles, glazed := make([]collide.Triangle, 0, count), false
	for i := range m.Parts {
		part := &m.Parts[i]
		glazed = glazed || part.Material != nil && (part.Material.Blend || part.Material.AlphaCutoff > 0)
		for first := 0; first+2 < len(part.Mesh.Indices); first += 3 {
			var t collide.Triangle
			for corner := range t {
				p := vertex(part, first+corner)
				if !(math.Abs(p.X)+math.Abs(p.Y)+math.Abs(p.Z) <= 3*MaxSize) {
					return nil, errors.New("it is over 1,000 km across, which is too large for a collider")
				}
				t[corner] = [3]float32{float32(p.X), float32(p.Y), float32(p.Z)}
			}
			triangles = append(triangles, t)
		}
	}
	return &Collider{collide.NewMesh(triangles), glazed}, nil
}

// vertex is the point, in model space, at a place in a part's indices.
func vertex(part *model.Part, at int) geom.Vec3 {
	p, m := part.Mesh.Positions[part.Mesh.Indices[at]], &part.Transform
	column := func(i int) geom.Vec3 { return geom.Vec3{X: m[4*i], Y: m[4*i+1], Z: m[4*i+2]} }
	return column(0).Mul(float64(p[0])).Add(column(1).Mul(float64(p[1]))).Add(column(2).Mul(float64(p[2]))).Add(column(3))
}

// Bytes is the memory that it holds.
func (c *Collider) Bytes() int64 { return c.mesh.Bytes() }

// Mesh is a collider that objects of one scene share. Its zero value is still on
// its way: characters over or under such an object's box wait for it.
type Mesh struct {
	collider *Collider
	arrived  bool
	// users may also list objects that have gone over to something else.
	users []*Object
	count int
}

// SetCollider changes every object that has the mesh. With nil they use their boxes.
func (s *Scene) SetCollider(mesh *Mesh, c *Collider) {
	if mesh.arrived && mesh.collider == c {
		return
	}
	mesh.prune()
	for _, o := range mesh.users {
		o.leaving()
	}
	mesh.collider, mesh.arrived = c, true
	for _, o := range mesh.users {
		o.arriving()
	}
}

func (o *Object) useMesh(mesh *Mesh) {
	old := o.has().mesh
	if old == mesh {
		return
	}
	o.extras().mesh = mesh
	if old != nil {
		if old.count--; len(old.users) > 2*old.count {
			old.prune()
		}
	}
	if mesh != nil {
		mesh.users, mesh.count = append(mesh.users, o), mesh.count+1
	}
	o.tidy()
}

// prune leaves each user in the list once.
func (m *Mesh) prune() {
	users := make([]*Object, 0, m.count)
	for _, o := range m.users {
		if o.has().mesh == m && !o.is(marked) {
			users = append(users, o)
			o.set(marked, true)
		}
	}
	for _, o := range users {
		o.set(marked, false)
	}
	m.users = users
}

// awaited reports whether the object's shape is not known yet.
func (o *Object) awaited() bool {
	mesh := o.has().mesh
	return mesh != nil && !mesh.arrived
}
