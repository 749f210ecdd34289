package directx

import (
	"math"
	"slices"

	"paranode/assets/internal/intake"
	"paranode/assets/internal/spatial"
	"paranode/assets/model"
)

// shearCosine is how far from square a frame's axes may be by rounding.
const shearCosine = 0.01

// unseen is the kinds of object that say nothing of how a model looks.
var unseen = []string{
	"header", "keyvaluepair", "objectmatrixcomment", "xskinmeshheader", "vertexduplicationindices", "faceadjacency",
	"meshfacewraps", "animationoptions",
}

// place is a node, or -1 for none, and its transform to model space.
type place struct {
	node      int
	transform spatial.Matrix
}

// use is a mesh in a place.
type use struct {
	place
	mesh *object
}

func (d *decoder) unsupported(o *object) {
	if !slices.Contains(unseen, o.kind) {
		d.Warn("%.40s objects are not supported", o.written)
	}
}

func (d *decoder) visit(n int) error {
	if d.visits += n; d.visits > maxVisits {
		return intake.OverLimit(maxVisits, "frames, joints and uses of meshes")
	}
	return nil
}

// walk places the frames and meshes in a frame or in the root.
func (d *decoder) walk(frame *object, at place, depth int) error {
	if depth > maxDepth {
		return d.blame(frame, intake.OverLimit(maxDepth, "frames within each other"))
	}
	if err := d.visit(len(frame.children)); err != nil {
		return d.blame(frame, err)
	}
	borrowed := map[*object]bool{}
	if frame == d.root {
		d.findBorrowed(frame, borrowed)
	}
	for _, child := range frame.children {
		switch o := d.resolve(child, "mesh", "frame", "frametransformmatrix"); {
		case o == nil:
			d.Warn("the file has no mesh or frame %.80q", child.name)
		case borrowed[o]:
		case o.kind == "mesh":
			d.uses = append(d.uses, use{at, o})
		case o.kind == "frame":
			inner, err := d.addNode(o, at)
			if err == nil {
				err = d.walk(o, inner, depth+1)
			}
			if err != nil {
				return err
			}
		case o.kind == "frametransformmatrix", o.kind == "material", o.kind == "texturefilename":
		case frame == d.root && (o.kind == "animationset" || o.kind == "animation" || o.kind == "animtickspersecond"):
		default:
			d.unsupported(o)
		}
	}
	return nil
}

// findBorrowed marks what frames refer to. At the top of the file, such a thing is
// only a definition.
func (d *decoder) findBorrowed(frame *object, borrowed map[*object]bool) {
	for _, child := range frame.children {
		if child.kind == "frame" {
			d.findBorrowed(child, borrowed)
		} else if child.kind == reference && frame != d.root {
			borrowed[d.resolve(child, "mesh", "frame")] = true
		}
	}
}

func (d *decoder) addNode(frame *object, parent place) (place, error) {
	local := spatial.Identity()
	for _, child := range frame.children {
		if o := d.resolve(child, "mesh", "frame", "frametransformmatrix"); o != nil && o.kind == "frametransformmatrix" {
			v := o.values()
			if local = v.matrix(); v.err != nil {
				return place{}, d.blame(o, v.err)
			}
		}
	}
	d.mirrors = d.mirrors || local.Mirrors()
	index := len(d.rig.Nodes)
	if _, taken := d.frames[frame.name]; !taken && frame.name != "" {
		d.frames[frame.name] = index
	}
	node := model.Node{Name: frame.name, Parent: parent.node}
	node.Translation, node.Rotation, node.Scale = d.decompose(local)
	d.rig.Nodes = append(d.rig.Nodes, node)
	return place{index, parent.transform.Times(local)}, nil
}

func (d *decoder) decompose(m spatial.Matrix) (move spatial.Vector, turn spatial.Quaternion, scale spatial.Vector) {
	for i := range 3 {
		cosine := spatial.Vector(m[4*i:]).Unit().Dot(spatial.Vector(m[4*((i+1)%3):]).Unit())
		d.sheared = d.sheared || math.Abs(cosine) > shearCosine
	}
	return m.Decompose()
}

// parts comes after the walk, since a skin may name frames that follow it.
func (d *decoder) parts() (parts []model.Part, err error) {
	for _, u := range d.uses {
		m, known := d.meshes[u.mesh]
		if !known {
			if m, err = d.readMesh(u); err != nil {
				return nil, err
			}
			d.meshes[u.mesh] = m
		}
		if u.node < 0 {
			u.place, _ = d.addNode(&object{}, u.place) // with no matrix it cannot fail
		}
		skin := m.skinAt(u.node)
		if skin != nil {
			d.joints += len(skin.Joints)
			err = d.visit(len(skin.Joints))
		}
		for _, part := range m.parts {
			part.Transform, part.Node, part.Skin = u.transform, u.node, skin
			parts, d.triangles = append(parts, part), d.triangles+len(part.Mesh.Indices)/3
		}
		switch {
		case d.triangles > intake.MaxTriangles:
			err = intake.OverLimit(intake.MaxTriangles, "triangles")
		case len(parts) > maxParts:
			err = intake.OverLimit(maxParts, "parts")
		}
		if err != nil {
			return nil, d.blame(u.mesh, err)
		}
	}
	return parts, nil
}
