package recording

import (
	"bytes"
	"compress/flate"
	"encoding/binary"
	"hash/crc32"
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

// plain is a recording whose parts are not compressed, so that a changed byte is a changed value.
func plain(t testing.TB) []byte {
	var file bytes.Buffer
	w := NewWriter(&file)
	w.parts.flate, _ = flate.NewWriter(nil, flate.NoCompression)
	check(t, w.Write(moved(t, 0), Visit{}))
	check(t, w.Write(moved(t, 2), Visit{}))
	check(t, w.Close())
	return file.Bytes()
}

// patched mends the checksums, which would hide all else from a fuzzer.
func patched(file []byte, offset int, patch []byte) []byte {
	file = bytes.Clone(file)
	copy(file[offset%len(file):], patch)
	in := partReader{in: bytes.NewReader(file), size: int64(len(file))}
	for p, err := in.header(int64(len(firstLine))); err == nil; p, err = in.header(p.end()) {
		binary.LittleEndian.PutUint32(file[p.offset:], crc32.Checksum(file[p.offset+4:p.end()], castagnoli))
	}
	return file
}

func FuzzValues(f *testing.F) {
	renderer, random, file := render.New(), rand.New(rand.NewPCG(5, 6)), plain(f)
	if !show(renderer, patched(file, 0, nil)) {
		f.Fatal("the recording cannot be read even as it is")
	}
	for range 40 {
		f.Add(uint16(random.Uint32()), []byte{uint8(random.Uint32()), 0xff, 0x7f})
	}
	f.Fuzz(func(_ *testing.T, offset uint16, patch []byte) { show(renderer, patched(file, int(offset), patch)) })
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
