package geometry

import (
	"iter"
	"math"
)

// attributes reads the lists that most geometry nodes have as children.
func (b *builder) attributes() {
	list := func(field, kind, name string) []float64 {
		child := b.node.Child(field)
		if child == nil || child.Type.Field(name) == nil || child.Type.Field(name).Kind.Name != kind {
			return nil
		}
		return child.Numbers(name)
	}
	b.points, b.normals, b.uvs = list("coord", "MFVec3f", "point"), list("normal", "MFVec3f", "vector"), list("texCoord", "MFVec2f", "point")
	if b.colors, b.colorWidth = list("color", "MFColor", "color"), 3; b.colors == nil {
		b.colors, b.colorWidth = list("color", "MFColorRGBA", "color"), 4
	}
}

// runs gives the start and end of each stretch of indices between the -1s.
func runs(indices []float64) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		start := 0
		for end := range len(indices) + 1 {
			if end < len(indices) && indices[end] >= 0 {
				continue
			}
			if (end > start || end < len(indices)) && !yield(start, end) {
				return
			}
			start = end + 1
		}
	}
}

// indexer says which item of a list a corner has, given the corner's place in
// coordIndex, its point, and the number of its face.
func indexer(indices []float64, perVertex bool) func(place, point, face int) int {
	return func(place, point, face int) int {
		if !perVertex {
			place, point = face, face
		}
		if place < len(indices) {
			return int(indices[place])
		}
		return point
	}
}

func (b *builder) faceSet() {
	b.attributes()
	n, face := b.node, 0
	points := n.Numbers("coordIndex")
	normal, color := indexer(n.Numbers("normalIndex"), n.Bool("normalPerVertex")), indexer(n.Numbers("colorIndex"), n.Bool("colorPerVertex"))
	uv := indexer(n.Numbers("texCoordIndex"), true)
	var corners []corner
	for start, end := range runs(points) {
		if !b.afford(float64(end-start-2), false) {
			return
		}
		corners = corners[:0]
		for place := start; place < end; place++ {
			p := int(points[place])
			corners = append(corners, corner{p, normal(place, p, face), color(place, p, face), uv(place, p, face)})
		}
		if b.polygon(corners...); end > start {
			face++
		}
	}
}

// face adds a polygon whose points index all the lists, or else whose own number does.
func (b *builder) face(points []int) {
	corners := make([]corner, 0, 4)
	perNormal, perColor := b.node.Bool("normalPerVertex"), b.node.Bool("colorPerVertex")
	for _, p := range points {
		c := corner{p, b.faces, b.faces, p}
		if perNormal {
			c.normal = p
		}
		if perColor {
			c.color = p
		}
		corners = append(corners, c)
	}
	b.polygon(corners...)
}

func (b *builder) strip(points []int) {
	for i := 2; i < len(points); i++ {
		b.face([]int{points[i-2+i%2], points[i-1-i%2], points[i]})
	}
}

func (b *builder) fan(points []int) {
	for i := 2; i < len(points); i++ {
		b.face([]int{points[0], points[i-1], points[i]})
	}
}

// set builds one of X3D's sets. Its points come in groups of a size, or with
// zero in groups that are counted or end at -1.
func set(size int, add func(*builder, []int)) func(*builder) {
	return func(b *builder) {
		b.attributes()
		if b.node.Bool("normalPerVertex") {
			b.crease = math.Pi
		}
		indices, indexed := b.node.Numbers("index"), b.node.Type.Field("index") != nil
		total := len(b.points) / 3
		if indexed {
			total = len(indices)
		}
		for start, end := range b.groups(size, total) {
			// A group too short to draw still costs something.
			if !b.afford(float64(max(end-start-2, 1)), end-start < 3) {
				return
			}
			points := make([]int, end-start)
			for i := range points {
				if points[i] = start + i; indexed {
					points[i] = int(indices[start+i])
				}
			}
			add(b, points)
		}
	}
}

func (b *builder) groups(size, total int) iter.Seq2[int, int] {
	counts := b.node.Numbers("stripCount")
	if counts == nil {
		counts = b.node.Numbers("fanCount")
	}
	if size == 0 && len(counts) == 0 {
		return runs(b.node.Numbers("index"))
	}
	return func(yield func(int, int) bool) {
		for i, start := 0, 0; size > 0 || i < len(counts); i++ {
			count := size
			if size == 0 {
				count = int(max(counts[i], 0))
			}
			if count > total-start || !yield(start, start+count) {
				return
			}
			start += count
		}
	}
}

func (b *builder) grid() {
	b.attributes()
	n := b.node
	heights, across, deep := n.Numbers("height"), math.Floor(n.Number("xDimension")), math.Floor(n.Number("zDimension"))
	if across < 2 || deep < 2 {
		return
	}
	if across*deep > float64(len(heights)) {
		b.warnings.Add("an ElevationGrid of %gx%g is left out: it has %d heights", across, deep, len(heights))
		return
	}
	if !b.afford(2*(across-1)*(deep-1), false) {
		return
	}
	columns, ownUVs, dx, dz := int(across), len(b.uvs) > 0, n.Number("xSpacing"), n.Number("zSpacing")
	for i, height := range heights[:columns*int(deep)] {
		x, z := float64(i%columns), float64(i/columns)
		if b.points = append(b.points, x*dx, height, z*dz); !ownUVs {
			b.uvs = append(b.uvs, x/(across-1), z/(deep-1))
		}
	}
	for i := range columns * (int(deep) - 1) {
		if i%columns < columns-1 {
			b.face([]int{i, i + columns, i + columns + 1, i + 1})
		}
	}
}
