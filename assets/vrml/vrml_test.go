package vrml

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

const box = "Shape { geometry Box {} }"

func TestGroupsPlaceAndChooseTheirChildren(t *testing.T) {
	const small = "Shape { geometry Box { size 1 1 1 } }"
	for scene, expected := range map[string]string{
		"Transform { center 1 0 0 rotation 0 0 1 3.14159265 children " + box + " }":                               "12: 1 -1 -1 to 3 1 1",
		"Transform { scale 3 1 1 scaleOrientation 0 0 1 1.5707963 children " + box + " }":                         "12: -1 -3 -1 to 1 3 1",
		"Switch { choice [" + box + "] }":                                                                         "0: 0 0 0 to 0 0 0",
		"Switch { whichChoice 1 choice [" + box + small + "] }":                                                   "12: -0.5 -0.5 -0.5 to 0.5 0.5 0.5",
		"LOD { range 5 level [" + small + box + "] }":                                                             "12: -0.5 -0.5 -0.5 to 0.5 0.5 0.5",
		"Collision { proxy " + box + " children " + small + " }":                                                  "12: -0.5 -0.5 -0.5 to 0.5 0.5 0.5",
		"DEF A " + box + " DEF A " + small + " Transform { translation 4 0 0 children USE A }":                    "36: -1 -1 -1 to 4.5 1 1",
		"PROTO P [field SFVec3f s 4 4 4] { Shape { geometry Box { size IS s } } " + box + " } P {} P { s 6 1 1 }": "24: -3 -2 -2 to 3 2 2",
		"PROTO Disk2D [] { " + box + " } Disk2D {}":                                                               "12: -1 -1 -1 to 1 1 1",
		"#X3D V3.3 utf8\nPROFILE Interchange COMPONENT Text:1 META \"a\" \"b\" " + box:                            "12: -1 -1 -1 to 1 1 1",
		xml(`<ProtoDeclare name="P"><ProtoInterface><field name="g" type="SFNode" accessType="initializeOnly"><Box/></field></ProtoInterface>
			<ProtoBody><Shape><IS><connect nodeField="geometry" protoField="g"/></IS></Shape></ProtoBody></ProtoDeclare>
			<ProtoInstance name="P"/><ProtoInstance name="P"><fieldValue name="g"><Box size="6,1,1"/></fieldValue></ProtoInstance>`): "24: -3 -1 -1 to 3 1 1",
	} {
		m := decode(t, scene)
		want(t, summary(m)+warnings(m), expected)
	}
}

func TestReferencesAreFromTheFolderOfTheFileThatWroteThem(t *testing.T) {
	f := files{
		`a\room.wrl`:      `EXTERNPROTO Seat [] "lib/seats.wrl#Stool" Seat {} Inline { url "C:/box.wrl" }`,
		`a\lib/seats.wrl`: `PROTO Chair [] { Group {} } PROTO Stool [] { Inline { url "leg.wrl" } }`,
		`a\lib/leg.wrl`:   shape("Box { size 8 1 1 }"),
		"C:/box.wrl":      box,
	}
	m := f.decode(t, `Inline { url "a\\room.wrl" }`)
	want(t, summary(m)+warnings(m), "24: -4 -1 -1 to 4 1 1")
}

func gzipped(data []byte) []byte {
	var packed bytes.Buffer
	w, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	_, _ = w.Write(data)
	_ = w.Close()
	return packed.Bytes()
}

func TestEveryWayOfSavingTextGivesTheSameScene(t *testing.T) {
	as := func(e encoding.Encoding) func([]byte) []byte {
		return func(data []byte) []byte {
			data, _ = e.NewEncoder().Bytes(data)
			return data
		}
	}
	for _, text := range []string{
		header + "# a comment\n" + shape(`Text { string "é" }`),
		"<?xml version='1.0' encoding='ISO-8859-1'?>\n" + xml(`<Shape><Text string='"é"'/></Shape>`),
	} {
		expected := summary(decode(t, text))
		for name, save := range map[string]func([]byte) []byte{
			"gzip": gzipped, "BOM": as(unicode.UTF8BOM), "Latin-1": as(charmap.ISO8859_1),
			"UTF-16LE": as(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)),
			"UTF-16BE": as(unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)),
			"CRLF":     func(data []byte) []byte { return bytes.ReplaceAll(data, []byte("\n"), []byte("\r\n")) },
			"CR":       func(data []byte) []byte { return bytes.ReplaceAll(data, []byte("\n"), []byte("\r")) },
		} {
			data := save([]byte(text))
			if m, err := Decode(data, nil); err != nil || !Sniff(data) || summary(m)+warnings(m) != expected {
				t.Errorf("%s of %.9s: %v", name, text, err)
			}
		}
	}
	if Sniff([]byte("<svg/>")) || Sniff([]byte("# OBJ")) || Sniff(gzipped([]byte("tar"))) || Sniff(nil) {
		t.Error("another format is taken for VRML")
	}
}

func TestWhatIsLeftOutIsNamedOnce(t *testing.T) {
	f := files{"self.wrl": box + `Inline { url "self.wrl" }`, "bad.wrl": "\nGroup {", "loop.wrl": `EXTERNPROTO P [] "loop.wrl#P"`}
	for scene, expected := range map[string]string{
		`DEF S Script { eventIn SFTime go field SFNode me USE B url "javascript:" } Script {} DEF B Group {} ROUTE S.go TO S.go`: "Script nodes are not supported\n" +
			"line 2: USE B is left out: nothing before it has that name",
		shape("IndexedLineSet {}") + shape("IndexedLineSet {}"): "IndexedLineSet nodes are not supported",
		"DEF G Group { children USE G }":                        "line 2: USE G is left out: it is within that node",
		"PROTO P [] { P {} } P {}":                              "P nodes are not supported",
		"Group { colour 1 0 0 bboxSize 1 1 1 }":                 "the field colour of Group is not supported",
		"DEF T Transform {} ROUTE T.scale TO T.rotation":        "line 2: a ROUTE is left out: it joins SFVec3f to SFRotation",
		f["self.wrl"]:                                  `line 2: an Inline is left out: "self.wrl": it includes itself`,
		`Inline { url "bad.wrl" }`:                     `line 2: an Inline is left out: "bad.wrl": line 3: expected a field or "}", but the file ends`,
		`EXTERNPROTO P [] "loop.wrl#P" P {}`:           `line 2: EXTERNPROTO P is left out: "loop.wrl": it includes itself` + "\nP nodes are not supported",
		shape("IndexedFaceSet { coordIndex [0 1 2] }"): "faces of an IndexedFaceSet are left out: they use points that it does not have",
	} {
		want(t, strings.TrimPrefix(warnings(f.decode(t, scene)), "loop.wrl: "), expected)
	}
}

// doubling is a scene in which each of 40 levels has the one before it twice.
func doubling(first, level string) string {
	for i := range 40 {
		first += fmt.Sprintf(level, i+1, i)
	}
	return first
}

func TestErrorsSayWhereAndWhy(t *testing.T) {
	f := files{"size.wrl": "\n" + shape("Box { size 1 2 }"), "0.wrl": box}
	for i := range 40 {
		f[fmt.Sprint(i+1, ".wrl")] = fmt.Sprintf(`Inline { url "%d.wrl" } Inline { url "%[1]d.wrl" }`, i)
	}
	for scene, expected := range map[string]string{
		"#VRML V1.0 ascii\nSeparator {}":                                                "VRML 1.0 and Open Inventor are not supported",
		"Group {\n\n children [ Group { ] }":                                            `line 4: expected a field or "}", not "]"`,
		"WorldInfo { title \"a\nb\" info \"c }":                                         "line 3: a string has no closing quote",
		shape("Sphere { radius 1.2.3 }"):                                                `line 2: "1.2.3" is not a number`,
		`Inline { url "size.wrl" }`:                                                     "size.wrl: line 3: size of Box: it has 2 numbers, and SFVec3f has 3",
		xml("\n<Shape>\n<Box size='1 x 1'/></Shape>"):                                   `line 3: size: expected a number, not "x"`,
		xml("\n<Group>"):                                                                "line 2: bad XML: element <Group> closed by </Scene>",
		`<!DOCTYPE X3D [<!ENTITY a "aa">]>` + xml("&a;"):                                "bad XML: invalid character entity &a;",
		strings.Repeat("Group { children ", 1000):                                       "nested more than 200 deep",
		xml(strings.Repeat("<Group>", 1000)):                                            "nested more than 200 deep",
		`Inline { url "40.wrl" }`:                                                       "over the limit of 131072 nodes",
		doubling("DEF N0 Group {}", " DEF N%d Group { children [USE N%d USE N%[2]d] }"): "over the limit of 131072 nodes",
		doubling("PROTO N0 [] { Group {} }", " PROTO N%d [] { Group { children [N%d {} N%[2]d {}] } }") + "N40 {}":                "over the limit of 131072 nodes",
		doubling("DEF N0 "+shape("Sphere {}"), " DEF N%d Group { children [USE N%d USE N%[2]d] }"):                                "over the limit of 1048576 triangles",
		shape("Extrusion { spine [" + strings.Repeat("0 0 0 ", 2000) + "] crossSection [" + strings.Repeat("0 0 ", 2000) + "] }"): "over the limit of 1048576 triangles",
		"Transform { scale 1e30 1 1 children " + box + " }":                                                                       "reaches more than 1e+12 units",
	} {
		if _, err := Decode(withHeader(scene), f.open); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%.60q gave %v, want %s", scene, err, expected)
		}
	}
	if _, err := Decode(gzipped(make([]byte, 65<<20)), nil); err == nil || !strings.Contains(err.Error(), "bytes of text") {
		t.Errorf("a gzip bomb gave %v", err)
	}
}

func TestLuaStringsStayText(t *testing.T) {
	want(t, LuaString("a\"]]\\\n\r\x001é\xff\u2028"), `"a\"]]\\\010\013\0001é\255\226\128\168"`)
	want(t, LuaKey("end")+LuaKey("2d")+LuaKey("door"), `["end"]["2d"]door`)
}
