package directx

import (
	"bytes"
	"compress/flate"
	"encoding/binary"
	"image/color"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"paranode/assets/internal/modeltest"
)

const (
	header = "xof 0303txt 0032\n"
	// triangle faces -z in the file: towards Direct3D's camera.
	triangle = "3; 0.0;0.0;1.0;, 0.0;1.5;1.0;, 1.0;0.0;1.0;; 1; 3;0,1,2;;\n"
	identity = "1.0,0.0,0.0,0.0, 0.0,1.0,0.0,0.0, 0.0,0.0,1.0,0.0, 0.0,0.0,0.0,1.0;;"
	// quarterTurn takes x to -z and z to x, and then moves 2 along z.
	quarterTurn = "0.0,0.0,-1.0,0.0, 0.0,1.0,0.0,0.0, 1.0,0.0,0.0,0.0, 0.0,0.0,2.0,1.0;;"

	sample = `template Thing { <3d82ab46-62da-11cf-ab39-0020af71e433> array DWORD items[4]; [...] }
AnimTicksPerSecond { 10; }
Material Red { 1.0;0.5;0.0;1.0;; 5.0; 1.0;1.0;1.0;; 0.0;0.0;1.0;; TextureFilename { "art\\a b.png"; } }
Frame Body {
  FrameTransformMatrix { ` + identity + ` }
  Mesh { ` + triangle + `
    MeshNormals { 1; 0.0;0.0;-1.0;; 1; 3;0,0,0;; }
    MeshTextureCoords { 3; 0.0;1.0;, 0.0;0.0;, 1.0;1.0;; }
    MeshVertexColors { 1; 1;1.0;0.0;0.0;1.0;;; }
    MeshMaterialList { 1; 1; 0;; { Red } }
    SkinWeights { "Arm"; 1; 2; 1.0; ` + identity + ` }
  }
}
Frame Arm { }
AnimationSet Wave { Animation { { Arm } AnimationKey { 2; 2; 5;3;0.0,0.0,0.0;;, 25;3;0.0,0.0,4.0;;; } } }
`
)

var files = modeltest.Files(map[string]string{`art\a b.png`: modeltest.PNG(color.NRGBA{G: 9, A: 255})})

var mustDecode = modeltest.Decoder(Sniff, Decode)

// toBinary encodes tidy text, whose floats all have points.
func toBinary(text, floatBits string) string {
	out := bytes.NewBufferString("xof 0303bin " + floatBits)
	put := func(code uint16, values ...any) {
		for _, v := range append([]any{code}, values...) {
			_ = binary.Write(out, binary.LittleEndian, v)
		}
	}
	for _, word := range regexp.MustCompile(`"[^"]*"|<.*>|[{}]|[-\w.]+`).FindAllString(text, -1) {
		x, err := strconv.ParseFloat(word, 64)
		switch code := map[string]uint16{"{": codeOpenBrace, "}": codeCloseBrace, "template": codeTemplate}[word]; {
		case code != 0:
			put(code)
		case word[0] == '<':
			put(codeGUID, [16]byte{})
		case word[0] == '"':
			word = strings.ReplaceAll(strings.Trim(word, `"`), `\\`, `\`)
			put(codeString, uint32(len(word)), []byte(word), uint32(codeSemicolon))
		case err != nil:
			put(codeName, uint32(len(word)), []byte(word))
		case !strings.Contains(word, "."):
			put(codeInteger, uint32(x))
		case floatBits == "0064":
			put(codeFloatList, uint32(1), x)
		default:
			put(codeFloatList, uint32(1), float32(x))
		}
	}
	return out.String()
}

// compress writes MSZIP blocks of a size, each referring to those before.
func compress(file, format string, size int) string {
	out := binary.LittleEndian.AppendUint32([]byte(file[:8]+format+file[12:headerBytes]), uint32(len(file)))
	var before []byte
	for block := range slices.Chunk([]byte(file[headerBytes:]), size) {
		packed := bytes.NewBufferString("CK")
		w, _ := flate.NewWriterDict(packed, flate.BestCompression, before)
		_, _ = w.Write(block)
		_ = w.Close()
		out = binary.LittleEndian.AppendUint32(out, uint32(len(block)|packed.Len()<<16))
		out, before = append(out, packed.Bytes()...), append(before, block...)
	}
	return string(out)
}
