package picture

import (
	"bytes"
	"image"
	"image/color"
	"image/gif"
	"image/jpeg"
	"image/png"
	"strings"
	"testing"
)

var (
	red  = color.NRGBA{R: 255, A: 255}
	blue = color.NRGBA{B: 255, A: 255}
)

func near(a, b color.NRGBA, tolerance uint8) bool {
	within := func(a, b uint8) bool { return max(a, b)-min(a, b) <= tolerance }
	return within(a.R, b.R) && within(a.G, b.G) && within(a.B, b.B) && a.A == b.A
}

func tga(kind byte, width, height uint16, depth, flags byte, body string) []byte {
	header := le.AppendUint16(le.AppendUint16([]byte{2: kind, 11: 0}, width), height)
	return append(append(header, depth, flags), body...)
}

// bmp has a header of infoSize bytes; extra is what follows its first 40.
func bmp(infoSize, width, height, depth, compression uint32, extra, pixels string) []byte {
	data := []byte("BM")
	for _, field := range []uint32{0, 0, uint32(54 + len(extra)), infoSize, width, height, 1 | depth<<16, compression, 0, 0, 0, 0, 0} {
		data = le.AppendUint32(data, field)
	}
	return append(data, extra+pixels...)
}

func encoded(t testing.TB, format string, img image.Image) []byte {
	var data bytes.Buffer
	var err error
	switch format {
	case "png":
		err = png.Encode(&data, img)
	case "gif":
		err = gif.EncodeAll(&data, &gif.GIF{Image: []*image.Paletted{img.(*image.Paletted)}, Delay: []int{0}, Config: image.Config{Width: 2, Height: 1}})
	default:
		err = jpeg.Encode(&data, img, &jpeg.Options{Quality: 100})
	}
	if err != nil {
		t.Fatal(err)
	}
	return data.Bytes()
}

type sample struct {
	name, format string
	data         []byte
	left, right  color.NRGBA
}

// samples are all two pixels wide and one high.
func samples(t testing.TB) []sample {
	const palette = "\x00\x00\xff\x00\xff\x00\x00\x00"
	faint, grey := color.NRGBA{R: 200, G: 100, A: 3}, color.NRGBA{R: 90, G: 90, B: 90, A: 255}
	paletted := &image.Paletted{Pix: []byte{0, 1}, Stride: 2, Rect: image.Rect(0, 0, 2, 1), Palette: color.Palette{faint, blue}}
	greys := &image.Gray{Pix: []byte{90, 90}, Stride: 2, Rect: paletted.Rect}
	rightHalf := image.NewPaletted(image.Rect(1, 0, 2, 1), color.Palette{blue})
	dark := color.NRGBA{R: 10, G: 10, B: 10, A: 255}
	return []sample{
		{"GIF whose frame is smaller", "gif", encoded(t, "gif", rightHalf), color.NRGBA{}, blue},
		{"lossless WebP", "webp", []byte("RIFF\x1e\x00\x00\x00WEBPVP8L\x11\x00\x00\x00\x2f\x01\x00\x00" +
			"\x00\x0f\x10\xf3\xbf\xff\xf3\x1f\x0e2\xa2\xff\x01\x00"), red, blue},
		{"lossy WebP keeps its shadows", "webp", []byte("RIFF\x26\x00\x00\x00WEBPVP8\x20\x1a\x00\x00\x000\x01\x00\x9d" +
			"\x01\x2a\x02\x00\x01\x00\x00\x00\x00\x25\xa4\x00\x03p\x00\xfe\xff\xde1\xba\x00\x00"), dark, dark},
		{"PNG keeps the colour of faint pixels", "png", encoded(t, "png", paletted), faint, blue},
		{"JPEG", "jpeg", encoded(t, "jpeg", greys), grey, grey},
		{"TGA from right to left", "tga", tga(2, 2, 1, 24, 0x10, "\xff\x00\x00\x00\x00\xff"), red, blue},
		{"TGA with unused alpha", "tga", tga(2, 2, 1, 32, 8, "\x00\x00\xff\x00\xff\x00\x00\x00"), red, blue},
		{"TGA with one bit of alpha", "tga", tga(2, 2, 1, 16, 1, "\x00\xfc\x1f\x00"), red, color.NRGBA{B: 255}},
		{"TGA run", "tga", tga(10, 2, 1, 24, 0, "\x81\x00\x00\xff"), red, red},
		{"BMP without its last padding", "bmp", bmp(40, 2, 1, 24, 0, "", "\x00\x00\xff\xff\x00\x00"), red, blue},
		{"BMP 555", "bmp", bmp(40, 2, 1, 16, 0, "", "\x00\x7c\x1f\x00"), red, blue},
		{"BMP with an alpha mask", "bmp", bmp(56, 2, 1, 32, 3, "\xff\x00\x00\x00\x00\xff\x00\x00\x00\x00\xff\x00\x00\x00\x00\xff",
			"\xc8\x64\x00\x03\x00\x00\xff\xff"), faint, blue},
		{"BMP run after a jump", "bmp", bmp(40, 2, 1, 8, 1, palette, "\x00\x02\x01\x00\x09\x01\x00\x01"), color.NRGBA{}, blue},
		{"BMP from OS/2", "bmp", []byte("BM\x00\x00\x00\x00\x00\x00\x00\x00\x20\x00\x00\x00\x0c\x00\x00\x00\x02\x00\x01\x00\x01\x00\x01\x00" +
			"\x00\x00\xff\xff\x00\x00\x40\x00\x00\x00"), red, blue},
	}
}

func TestDecode(t *testing.T) {
	for _, s := range samples(t) {
		t.Run(s.name, func(t *testing.T) {
			if got := Format(s.data); got != s.format {
				t.Errorf("format is %q", got)
			}
			img, err := Decode(s.data)
			if err != nil {
				t.Fatal(err)
			}
			if left, right := img.NRGBAAt(0, 0), img.NRGBAAt(1, 0); !near(left, s.left, 1) || !near(right, s.right, 1) {
				t.Errorf("pixels are %v %v, want %v %v", left, right, s.left, s.right)
			}
		})
	}
}

func TestRefusalsNameTheCause(t *testing.T) {
	photo := encoded(t, "jpeg", image.NewGray(image.Rect(0, 0, 1, 1)))
	for _, c := range []struct {
		data []byte
		want string
	}{
		{nil, "not a PNG, JPEG, BMP, TGA, GIF or WebP"},
		{[]byte("DDS |"), "DDS pictures are not supported"},
		{[]byte("\xabKTX 20\xbb"), "KTX pictures are not supported"},
		{[]byte("GIF89a\xff\xff\xff\xff\x00\x00\x00"), "over the limit"},
		{[]byte("RIFF\x16\x00\x00\x00WEBPVP8X\x0a\x00\x00\x00\x02" + strings.Repeat("\x00", 9)), "animated"},
		{[]byte(`{"asset": {"version": "2.0"}}`), "not a PNG"},
		{[]byte("BMW is a maker of motor cars"), "not a PNG"},
		{encoded(t, "png", image.NewGray(image.Rect(0, 0, maxSide+1, 1))), "16385x1 is over the limit"},
		{tga(2, 16000, 16000, 24, 0, ""), "over the limit"},
		{tga(2, 0, 5, 24, 0, ""), "no pixels"},
		{tga(10, 4000, 4000, 24, 0, "\xff\x00\x00\x00"), "cut short"},
		{tga(10, 2, 1, 24, 0, "\x82\x00\x00\x00"), "past the last pixel"},
		{bmp(40, 1<<31-1, 1<<31, 24, 0, "", ""), "over the limit"},
		{bmp(40, 4000, 4000, 24, 0, "", "few"), "cut short"},
		{bmp(40, 1, 1, 24, 4, "", ""), "compression 4"},
		{photo[:len(photo)-4], "decoding jpeg"},
	} {
		if _, err := Decode(c.data); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.30q: got %v, want %q", c.data, err, c.want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, s := range samples(f) {
		f.Add(s.data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		size, err := Size(data)
		if err != nil || size.X*size.Y > 1<<16 {
			return // large pictures take the same paths, only slower
		}
		if img, err := Decode(data); err == nil && img.Rect != (image.Rectangle{Max: size}) {
			t.Errorf("decoded %v, but the header says %v", img.Rect, size)
		}
	})
}
