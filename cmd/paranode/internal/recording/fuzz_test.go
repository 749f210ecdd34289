package recording

import (
	"bytes"
	"compress/flate"
	"image"
	"io"
	"math/rand/v2"
	"os"
	"testing"

	"paranode/cmd/paranode/internal/mixer"
	"paranode/world/render"
)

// show plays whatever can be read of a file, and reports whether any could.
func show(renderer *render.Renderer, file []byte) (shown bool) {
	r, err := NewReader(bytes.NewReader(file), int64(len(file)))
	for _, tick := range []float64{1.5, 0} {
		var m Moment
		if err == nil {
			m, err = r.At(tick)
		}
		if err == nil {
			renderer.Draw(image.NewRGBA(image.Rect(0, 0, 32, 18)), render.Compose(m.To, m.From, 0.5, m.To.Camera))
			var speaker mixer.Mixer
			speaker.Hear(m.To)
			speaker.Mix(make([]float32, 64))
			shown = true
		}
	}
	return shown
}

// patched is a recording with bytes written over its parts' payloads, under right
// checksums. Its parts are not compressed, so that each keeps its offset.
func patched(t testing.TB, offset int, patch []byte) []byte {
	var file bytes.Buffer
	w := NewWriter(&file)
	w.parts.flate, _ = flate.NewWriter(nil, flate.NoCompression)
	check(t, w.Write(moved(t, 0), Visit{}))
	check(t, w.Write(moved(t, 2), Visit{}))
	check(t, w.Close())
	in := partReader{in: bytes.NewReader(file.Bytes()), size: int64(file.Len())}
	var again bytes.Buffer
	out := newPartWriter(&again)
	out.flate, offset = w.parts.flate, offset%file.Len()
	for out.written < in.size {
		p, err := in.header(out.written)
		check(t, err)
		payload, err := in.payload(p, maxPart)
		check(t, err)
		if from := offset - int(p.offset); from >= 0 && from < len(payload) {
			copy(payload[from:], patch)
		}
		out.put(p, payload)
	}
	return again.Bytes()
}

func FuzzValues(f *testing.F) {
	renderer, random := render.New(), rand.New(rand.NewPCG(5, 6))
	if !show(renderer, patched(f, 0, nil)) {
		f.Fatal("the recording cannot be read even as it is")
	}
	for range 40 {
		f.Add(uint16(random.Uint32()), []byte{uint8(random.Uint32()), 0xff, 0x7f})
	}
	f.Fuzz(func(t *testing.T, offset uint16, patch []byte) { show(renderer, patched(t, int(offset), patch)) })
}

func FuzzFile(f *testing.F) {
	file, err := os.ReadFile(fixture)
	check(f, err)
	f.Add(file)
	renderer := render.New()
	f.Fuzz(func(_ *testing.T, file []byte) { show(renderer, file) })
}

func TestAListCannotAskForMoreThanTheFileHas(t *testing.T) {
	c, count := coder{packer: &packer{parts: newPartWriter(io.Discard)}}, maxPart
	wholes(&c, &count)
	var items [][16]float64
	reader := coder{data: c.data, room: 1 << 62}
	if length(&reader, &items, maxPart); reader.err == nil || items != nil {
		t.Errorf("made %d items, with error %v", len(items), reader.err)
	}
}
