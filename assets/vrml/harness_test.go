package vrml

import (
	"fmt"
	"io/fs"
	"math"
	"slices"
	"strings"
	"testing"

	"paranode/assets/internal/spatial"
	"paranode/assets/model"
)

const header = "#VRML V2.0 utf8\n"

func xml(scene string) string { return "<X3D><Scene>" + scene + "</Scene></X3D>" }

// withHeader lets tests leave it out of the classic encoding.
func withHeader(text string) []byte {
	if strings.HasPrefix(text, "<") || strings.HasPrefix(text, "#") {
		return []byte(text)
	}
	return []byte(header + text)
}

type files map[string]string

func (f files) open(reference string) ([]byte, error) {
	text, ok := f[reference]
	if !ok {
		return nil, fs.ErrNotExist
	}
	if strings.HasSuffix(reference, ".wrl") {
		return withHeader(text), nil
	}
	return []byte(text), nil
}

func (f files) decode(t *testing.T, text string) *model.Model {
	t.Helper()
	m, err := Decode(withHeader(text), f.open)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func decode(t *testing.T, text string) *model.Model {
	t.Helper()
	return files{}.decode(t, text)
}

func shape(geometry string) string { return "Shape { geometry " + geometry + " }" }

// short writes numbers to three places.
func short[T float32 | float64](numbers ...T) string {
	var words []string
	for _, v := range numbers {
		words = append(words, fmt.Sprint(math.Round(float64(v)*1000)/1000+0))
	}
	return strings.Join(words, " ")
}

func summary(m *model.Model) string {
	return fmt.Sprintf("%d: %s to %s", m.Triangles(), short(m.Min[:]...), short(m.Max[:]...))
}

func want(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func warnings(m *model.Model) string { return strings.Join(m.Warnings, "\n") }

// measure gives a mesh's area, and the volume that it encloses if it faces outwards.
func measure(m *model.Mesh) (area, volume float64) {
	for triangle := range slices.Chunk(m.Indices, 3) {
		a, b, c := spatial.Widen(m.Positions[triangle[0]]), spatial.Widen(m.Positions[triangle[1]]), spatial.Widen(m.Positions[triangle[2]])
		normal := b.Minus(a).Cross(c.Minus(a))
		area, volume = area+math.Sqrt(normal.Dot(normal))/2, volume+a.Dot(normal)/6
	}
	return area, volume
}
