package modelfile

import (
	"strings"
	"testing"

	"paranode/assets/model"
)

func TestContentDecidesAndThenTheName(t *testing.T) {
	for _, c := range []struct{ name, data, want string }{
		{"a.obj", `{"asset": {"version": "2.0"}}`, "gltf"},
		{"a.glb", "xof 0303txt 0032\n", "x"},
		{"a", "#VRML V2.0 utf8\n", "vrml"},
		{"a.xml", `<?xml version="1.0"?><X3D><Scene/></X3D>`, "vrml"},
		{"a.txt", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", "obj"},
		{"A.GLB", "rubbish", "gltf"},
		{"a.fbx", "Kaydara FBX Binary", "FBX is not supported"},
		{"a.txt", "rubbish", "not a model"},
	} {
		format, err := Identify(c.name, []byte(c.data))
		if err == nil && format.Name != c.want || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %q, %v; want %q", c.name, format.Name, err, c.want)
		}
	}
}

func TestADecodersPanicIsAnError(t *testing.T) {
	broken := func([]byte, Opener) (*model.Model, error) { panic("out of range") }
	f := Format{decode: broken, decodeShape: broken}
	for _, decode := range []func([]byte, Opener) (*model.Model, error){f.Decode, f.DecodeShape} {
		if m, err := decode(nil, nil); m != nil || err == nil || !strings.Contains(err.Error(), "out of range") {
			t.Errorf("got %v, %v", m, err)
		}
	}
}
