package vrml

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/jpeg"
	"image/png"
	"slices"
	"strings"
	"testing"
)

func TestGeometryHasItsSizeAndFacesOutwards(t *testing.T) {
	const square = "coord Coordinate { point [0 0 3, 1 0 3, 1 1 3, 0 1 3] } "
	const zigzag = "coord Coordinate { point [0 0 3, 1 0 3, 0 1 3, 1 1 3] } "
	for geometry, expected := range map[string]string{
		"Box { size 1 2 3 }":                   "12: -0.5 -1 -1.5 to 0.5 1 1.5, 22 6",
		"Sphere {}":                            "960: -1 -1 -1 to 1 1 1, 12.466 4.122",
		"Cylinder {}":                          "124: -1 -1 -1 to 1 1 1, 18.789 6.243",
		"Cylinder { side FALSE bottom FALSE }": "30: -1 1 -1 to 1 1 1, 3.121 1.04",
		"Cone {}":                              "62: -1 -1 -1 to 1 1 1, 10.128 2.081",
		"Disk2D { innerRadius 0.5 }":           "64: -1 -1 0 to 1 1 0, 2.341 0",
		"Rectangle2D {}":                       "2: -1 -1 0 to 1 1 0, 4 0",
		"Extrusion {}":                         "12: -1 0 -1 to 1 1 1, 16 4",
		"Extrusion { spine [0 0 0, 3 0 0] }":   "12: 0 -1 -1 to 3 1 1, 32 12",
		"Extrusion { spine [0 0 0, 0 -1 0] }":  "12: -1 -1 -1 to 1 0 1, 16 4",
		"Extrusion { ccw FALSE }":              "12: -1 0 -1 to 1 1 1, 16 -4",
		"Extrusion { spine [0 0 0, 0 0 0, 0 1 0] scale [2 2, 1 1] beginCap FALSE }":                                "18: -2 0 -2 to 2 1 2, 24 4",
		"Extrusion { spine [5 0 0, 0 5 0, -5 0 0, 0 -5 0, 5 0 0] beginCap FALSE endCap FALSE }":                    "32: -6 -6 -1 to 6 6 1, 193.137 80",
		"ElevationGrid { xDimension 3 zDimension 2 xSpacing 2 height [3 3 3 3 3 3] }":                              "4: 0 3 0 to 4 3 1, 4 4",
		"IndexedFaceSet { " + square + "coordIndex [0 1 2 3] }":                                                    "2: 0 0 3 to 1 1 3, 1 1",
		"IndexedQuadSet { " + square + "index [0 1 2 3] }":                                                         "2: 0 0 3 to 1 1 3, 1 1",
		"TriangleFanSet { " + square + "fanCount 4 }":                                                              "2: 0 0 3 to 1 1 3, 1 1",
		"TriangleStripSet { " + zigzag + "stripCount 4 }":                                                          "2: 0 0 3 to 1 1 3, 1 1",
		"IndexedTriangleStripSet { " + zigzag + "index [0 1 2 3 -1] }":                                             "2: 0 0 3 to 1 1 3, 1 1",
		"TriangleSet { " + square + "}":                                                                            "1: 0 0 3 to 1 1 3, 0.5 0.5",
		"IndexedFaceSet { coord Coordinate { point [2 0 3, 1 1 3, 2 2 3, 0 2 3, 0 0 3] } coordIndex [0 1 2 3 4] }": "3: 0 0 3 to 2 2 3, 3 3",
	} {
		t.Run(geometry, func(t *testing.T) {
			m := decode(t, shape(geometry))
			want(t, summary(m)+", "+short(measure(m.Parts[0].Mesh))+warnings(m), expected)
		})
	}
}

func TestTextIsLaidOutAsItsStyleSays(t *testing.T) {
	box := func(fields string) (low, high [3]float64) {
		m := decode(t, shape("Text { "+fields+" }"))
		return m.Min, m.Max
	}
	if low, high := box(`string "H"`); short(low[1]) != "0" || low[0] < 0 || high[1] < 0.6 || high[1] > 0.8 {
		t.Errorf("an H does not stand on the baseline: %v to %v", low, high)
	}
	if low, _ := box(`string ["H" "H"] fontStyle FontStyle { size 2 spacing 1.5 }`); short(low[1]) != "-3" {
		t.Errorf("the second baseline is at %g", low[1])
	}
	if low, high := box(`string "HHH" length 9 fontStyle FontStyle { justify "MIDDLE" }`); high[0] < 4 || high[0] > 4.5 || low[0] > -4 || low[0] < -4.5 {
		t.Errorf("a line of 9 in the middle goes from %g to %g", low[0], high[0])
	}
	if low, high := box(`string "HHHHHH" maxExtent 1 fontStyle FontStyle { justify "END" }`); low[0] < -1 || high[0] > 0 {
		t.Errorf("a line of at most 1 that ends at 0 goes from %g to %g", low[0], high[0])
	}
	if low, high := box(`string "HHH" fontStyle FontStyle { horizontal FALSE }`); high[1] > 0 || low[1] > -2.5 || high[0] > 1 {
		t.Errorf("a column goes from %v to %v", low, high)
	}
	o := decode(t, shape(`Text { string "O" }`))
	if area, _ := measure(o.Parts[0].Mesh); area > 0.45*(o.Max[0]-o.Min[0])*(o.Max[1]-o.Min[1]) {
		t.Error("an O has no hole")
	}
}

func TestCornersGetTheirColoursNormalsAndTextureCoordinates(t *testing.T) {
	const roof = "coord Coordinate { point [0 0 0, 4 0 0, 0 2 0, 0 0 1] } coordIndex [0 1 2 -1 0 3 1] "
	const colors = "color Color { color [1 0 0, 0 1 0, 0 0 1, 0.5 0.5 0.5] } "
	const textured = "appearance Appearance { texture PixelTexture { image 1 1 1 0xff } "
	mesh := func(appearance, fields string) (colors, uvs, normals string) {
		m := decode(t, "Shape { "+appearance+" geometry IndexedFaceSet { "+roof+fields+" } }").Parts[0].Mesh
		var c, u, n []string
		for _, i := range m.Indices {
			if len(m.Colors) > 0 {
				c = append(c, short(m.Colors[i][0]))
			}
			if len(m.UVs) > 0 {
				u = append(u, short(m.UVs[i][:]...))
			}
			if len(m.Normals) > 0 && m.Positions[i] == [3]float32{} {
				n = append(n, fmt.Sprint(m.Normals[i][1] > 0, m.Normals[i][2] > 0))
			}
		}
		return strings.Join(c, " "), strings.Join(u[:min(len(u), 3)], ", "), strings.Join(n, ", ")
	}
	for fields, reds := range map[string]string{
		"":                                      "1 0 0 1 0.216 0",
		"colorIndex [3 3 0 -1 1 0 0]":           "0.216 0.216 1 0 1 1",
		"colorPerVertex FALSE":                  "1 1 1 0 0 0",
		"colorPerVertex FALSE colorIndex [3 0]": "0.216 0.216 0.216 1 1 1",
	} {
		got, _, _ := mesh("", colors+fields)
		want(t, got, reds)
	}
	_, uvs, normals := mesh(textured+"}", "creaseAngle 1.5")
	want(t, uvs+"; "+normals, "0 1, 1 1, 0 0.5; false true, true false")
	_, uvs, normals = mesh(textured+"textureTransform TextureTransform { translation 1 0 rotation 1.5707963 scale 2 3 } }", "creaseAngle 1.6")
	want(t, uvs+"; "+normals, "0 -2, 0 -5, -1 -2; true true, true true")
}

func TestMaterials(t *testing.T) {
	for appearance, expected := range map[string]string{
		"material Material { diffuseColor 1 0.5 0 transparency 0.25 emissiveColor 0 0 1 }":   "1 0.216 0 0.75, 0 0 1, unlit false, blend true, 0",
		"material Material { diffuseColor 1 0 0 } texture PixelTexture { image 1 1 3 0xff }": "1 1 1 1, 0 0 0, unlit false, blend false, 0",
		"material Material { diffuseColor 1 0 0 } texture PixelTexture { image 1 1 1 0x80 }": "1 0 0 1, 0 0 0, unlit false, blend false, 0",
		"texture PixelTexture { image 2 1 2 0xff00 0xffff }":                                 "1 1 1 1, 0 0 0, unlit true, blend false, 0.5",
		"texture PixelTexture { image 1 1 4 0xff000080 }":                                    "1 1 1 1, 0 0 0, unlit true, blend true, 0",
	} {
		m := decode(t, "Shape { appearance Appearance { "+appearance+" } geometry Box {} }").Parts[0].Material
		want(t, fmt.Sprintf("%s, %s, unlit %v, blend %v, %v", short(m.Color[:]...), short(m.Emissive[:]...), m.Unlit, m.Blend, m.AlphaCutoff), expected)
	}
}

func TestTexturesComeFromTheFirstURLThatWorksAndNeverFromTheWeb(t *testing.T) {
	var file, cut bytes.Buffer
	_, _ = png.Encode(&file, image.NewGray(image.Rect(0, 0, 3, 1))), jpeg.Encode(&cut, image.NewGray(image.Rect(0, 0, 64, 64)), nil)
	f := files{"sky.png": file.String(), "bad.png": "no", "cut.jpg": cut.String()[:cut.Len()-2]}
	for urls, expected := range map[string]string{
		`"http://example.com/a/sky.png?x" "gone.png" "bad.png"`:                           "3 [gone.png bad.png sky.png] ",
		`"data:image/png;base64,` + base64.StdEncoding.EncodeToString(file.Bytes()) + `"`: "3 [] ",
		`"cut.jpg"`:  "64 [cut.jpg] ",
		`"gone.png"`: `2 [gone.png] a texture is left out: "gone.png": file does not exist`,
	} {
		var opened []string
		open := func(reference string) ([]byte, error) {
			opened = append(opened, reference)
			return f.open(reference)
		}
		data := withHeader("Shape { appearance Appearance { texture ImageTexture { url [" + urls + "] } } geometry Box {} }")
		if _, err := DecodeShape(data, open); err != nil || len(opened) > 0 {
			t.Fatalf("a shape opened %q (%v)", opened, err)
		}
		m, _ := Decode(data, open)
		want(t, fmt.Sprintf("%d %v %s", m.Parts[0].Material.Texture.Image.Rect.Dx(), slices.Clip(opened), warnings(m)), expected)
	}
}

func TestLightsAreInModelSpace(t *testing.T) {
	m := decode(t, `Transform { translation 0 5 0 scale 2 2 2 children [ PointLight { on FALSE }
		SpotLight { location 1 0 0 radius 4 direction 0 -1 0 cutOffAngle 0.5 color 1 0 0 intensity 0.5 } ] }`)
	want(t, fmt.Sprint(m.Lights), "[{[2 5 0] [0.5 0 0] 8 [0 -1 0] 0.5}]")
}
