package sound

import (
	"bytes"
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func fixture(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestCompressedSoundsGiveBackTheirTonesToTheSample(t *testing.T) {
	const beside = 0.5 / (1 + math.Sqrt2/2) // what is left beside a silent centre
	for _, c := range []struct {
		file           string
		rate, channels int
		volume         float64
	}{
		{"stereo.ogg", 44100, 2, 0.5}, {"mono.ogg", 22050, 1, 0.5}, {"three.ogg", 22050, 2, beside},
		{"stereo.mp3", 44100, 2, 0.5}, {"mono.mp3", 22050, 1, 0.5}, {"padded.mp3", 22050, 2, 0.5},
	} {
		s, err := Decode(t.Context(), fixture(t, c.file))
		if err != nil {
			t.Fatalf("%s: %v", c.file, err)
		}
		if s.Rate != c.rate || s.Channels != c.channels || math.Abs(s.Seconds()-0.25) > 1/float64(c.rate) {
			t.Errorf("%s: %d channels of %v s at %d Hz", c.file, s.Channels, s.Seconds(), s.Rate)
		}
		var squares float64
		for i, v := range s.Samples {
			turns := [2]float64{440, 660}[i%s.Channels] * float64(i/s.Channels) / float64(s.Rate)
			miss := float64(v)/(1<<15) - c.volume*math.Sin(2*math.Pi*turns)
			squares += miss * miss
		}
		if miss := math.Sqrt(squares / float64(len(s.Samples))); miss > 0.025 {
			t.Errorf("%s is off its tone by %.3f", c.file, miss)
		}
	}
}

func TestASoundThatIsCutShortGivesWhatIsThere(t *testing.T) {
	data := fixture(t, "stereo.mp3")
	whole, _ := Decode(t.Context(), data)
	half, err := Decode(t.Context(), data[:len(data)*2/3])
	if err != nil || len(half.Samples) >= len(whole.Samples) || !slices.Equal(half.Samples, whole.Samples[:len(half.Samples)]) {
		t.Errorf("got %v", err)
	}
}

func TestJunkAndTagsRoundMP3FramesAreSkipped(t *testing.T) {
	data := fixture(t, "mono.mp3")
	want, _ := Decode(t.Context(), data)
	got, err := Decode(t.Context(), slices.Concat([]byte("ID3\x04\x00\x00\x00\x00\x00\x02\xff\xfbjunk"), data, []byte("APETAGEX\xff\xf3\x90\xc4")))
	if err != nil || !slices.Equal(got.Samples, want.Samples) {
		t.Errorf("got %v", err)
	}
}

func TestDecodingEndsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, name := range []string{"mono.ogg", "mono.mp3"} {
		if _, err := Decode(ctx, fixture(t, name)); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

// patched has other bytes at an offset from a marker.
func patched(data []byte, marker string, offset int, with string) []byte {
	data = bytes.Clone(data)
	copy(data[bytes.Index(data, []byte(marker))+offset:], with)
	return data
}

func TestRefusalsNameTheCause(t *testing.T) {
	ogg, mp3 := fixture(t, "mono.ogg"), fixture(t, "mono.mp3")
	endless := bytes.Clone(ogg)
	le.PutUint64(endless[bytes.LastIndex(ogg, []byte("OggS"))+6:], math.MaxInt64)
	const emptyFrame = "\xff\xf3\x14\x00" + "\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00"
	for want, data := range map[string][]byte{
		"not a WAV":                    []byte("hello"),
		"FLAC is not":                  []byte("fLaC\x00"),
		"MP4 is not":                   []byte("\x00\x00\x00\x20ftypM4A "),
		"Opus is not":                  fixture(t, "opus.ogg"),
		"MPEG-2.5":                     fixture(t, "slow.mp3"),
		"layer I or II":                patched(mp3, "\xff", 1, "\xf5"),
		"no frames":                    []byte("ID3\x04\x00\x00\x7f\x7f\x7f\x7f"),
		"it lasts 720 s":               bytes.Repeat([]byte(emptyFrame), 30_000),
		"the limit for its rate":       endless,
		"more than one Vorbis":         slices.Concat(ogg, ogg),
		"cut short":                    ogg[:1000],
		"255 channels":                 patched(ogg, "\x01vorbis", 11, "\xff"),
		"Vorbis forbids":               patched(ogg, "\x01vorbis", 28, "\xf0"),
		"codebooks are over":           patched(ogg, "BCV", 5, "\xff\xff\xff"),
		"a codebook is damaged":        patched(ogg, "BCV", 3, "\x00\x00"),
		"IMA ADPCM is not":             wave(format(0x11, 1, 4), chunk("data", "abcd")),
		"encoding 0x1 in samples of 0": wave(format(tagPCM, 1, 0), chunk("data", "abcd")),
		"0 channels":                   wave(format(tagPCM, 0, 16), chunk("data", "abcd")),
		"its rate is 0":                patched(wave(format(tagPCM, 1, 16), chunk("data", "ab")), "fmt ", 12, "\x00\x00"),
		"lacks a format":               wave(chunk("data", "abcd")),
		"no samples":                   wave(format(tagPCM, 1, 16), chunk("data", "")),
		"shorten it":                   wave(format(tagPCM, 1, 8), chunk("data", strings.Repeat("a", maxSamples+1))),
	} {
		if _, err := Decode(t.Context(), data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestTheCountOfCommentsIsNotActedOn(t *testing.T) {
	ogg := fixture(t, "mono.ogg")
	vendor := int(le.Uint32(ogg[bytes.Index(ogg, []byte("\x03vorbis"))+7:]))
	if _, err := Decode(t.Context(), patched(ogg, "\x03vorbis", 11+vendor, "\xff\xff\xff\xff")); err != nil {
		t.Error(err)
	}
}

func FuzzDecode(f *testing.F) {
	for _, name := range []string{"mono.ogg", "three.ogg", "stereo.mp3", "padded.mp3"} {
		f.Add(fixture(f, name))
	}
	for _, c := range waves {
		f.Add(c.file)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		s, err := Decode(t.Context(), data)
		if err == nil && (s.Rate < minRate || s.Channels > 2 || len(s.Samples)%s.Channels != 0 || cap(s.Samples) > maxSamples) {
			t.Errorf("%d samples in %d channels at %d Hz", len(s.Samples), s.Channels, s.Rate)
		}
		// Only the libraries may need the guard.
		if err != nil && Format(data) == "wav" && !bytes.Contains(data, []byte{tagMP3, 0}) && strings.Contains(err.Error(), "runtime error") {
			t.Error(err)
		}
	})
}
