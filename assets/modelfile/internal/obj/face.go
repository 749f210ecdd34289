package obj

import (
	"fmt"
	"strconv"
	"strings"

	"paranode/assets/internal/intake"
)

// face is a polygon whose corners are a run of its file's.
type face struct {
	start, end            int
	line, material, group int
}

// corner has indices that count from 1. Zero is none, and a negative one counted
// back past the start.
type corner struct{ position, uv, normal int32 }

func (f *file) readFace(s statement) error {
	start := len(f.corners)
	text, _, _ := strings.Cut(s.rest, "#")
	for word := range strings.FieldsFuncSeq(text, blank) {
		c, ok := f.readCorner(word)
		if !ok {
			return fmt.Errorf("%.40q is not a face's corner, such as 1, 1/2, 1//3 or 1/2/3", word)
		}
		f.corners = append(f.corners, c)
		if len(f.corners)-2*(len(f.faces)+1) > intake.MaxTriangles {
			return intake.OverLimit(intake.MaxTriangles, "triangles")
		}
	}
	if len(f.corners)-start < 3 {
		f.Warn("faces with fewer than three corners are left out")
		f.corners = f.corners[:start]
		return nil
	}
	f.faces = append(f.faces, face{start, len(f.corners), s.line, f.material, f.group})
	return nil
}

func (f *file) readCorner(text string) (c corner, ok bool) {
	var indices [3]int32
	for i, count := range [...]int{len(f.positions), len(f.uvs), len(f.normals)} {
		var word string
		if word, text, _ = strings.Cut(text, "/"); word == "" && i > 0 {
			continue
		}
		index, err := strconv.ParseInt(word, 10, 32)
		if err != nil {
			return c, false
		}
		if index < 0 && -index <= int64(count) {
			index += int64(count) + 1
		}
		indices[i] = int32(index)
	}
	return corner{indices[0], indices[1], indices[2]}, text == ""
}

// checkFaces comes last, since faces may precede their vertices. Exporters write
// indices for normals and UVs that they omit, so those are only dropped.
func (f *file) checkFaces() error {
	check := func(index *int32, count int, of string) {
		if *index < 0 || int(*index) > count {
			f.Warn("faces refer to %s that the file does not have", of)
			*index = 0
		}
	}
	for _, face := range f.faces {
		for i := face.start; i < face.end; i++ {
			c := &f.corners[i]
			if c.position < 1 || int(c.position) > len(f.positions) {
				return fmt.Errorf("line %d: there is no vertex %d: the file has %d, counted from 1", face.line, c.position, len(f.positions))
			}
			check(&c.uv, len(f.uvs), "texture coordinates")
			check(&c.normal, len(f.normals), "normals")
		}
	}
	return nil
}
