package vrml

import (
	"bytes"
	"encoding/base64"
	"image"
	"image/png"
	"runtime"
	"strings"
	"testing"
)

// allocated counts the bytes that a function takes, garbage included.
func allocated(do func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	do()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestASharedFontStyleIsNotReadThroughForEachText(t *testing.T) {
	const count = 2000
	many := strings.Repeat(`"x" `, count)
	text := "Shape { geometry Text { fontStyle DEF F FontStyle { justify [" + many + "] } } }" + strings.Repeat(shape("Text { fontStyle USE F }"), count)
	if bytes := allocated(func() { decode(t, text) }); bytes > 8000*count {
		t.Errorf("it takes %d bytes", bytes)
	}
	wide := func(style string) string {
		return summary(decode(t, shape(`Text { string "ill" fontStyle FontStyle { `+style+` } }`)))
	}
	if wide(`family ["x" "TYPEWRITER"]`) == wide("") || wide(`style "BOLDITALIC"`) == wide("") {
		t.Error("the family or the style is ignored")
	}
	want(t, wide(`family [`+many+`"TYPEWRITER"] style "`+strings.Repeat("x", count)+`BOLD"`), wide(""))
}

func TestTheSkyAndTheViewCostLittleHoweverLongTheirLists(t *testing.T) {
	const count = 20_000
	r := start(t, nil, "Background { skyColor ["+strings.Repeat("0 0 1 ", count+1)+"1 1 1] skyAngle ["+strings.Repeat("0 ", count)+`3.14159265] }
		NavigationInfo { type "`+strings.Repeat("w", count)+`" } DEF V Viewpoint {}`)
	r.Enter("")
	if bytes := allocated(func() { r.set("V.position", 1, 2, 3).at(1).Sky() }); bytes > count/2 {
		t.Errorf("they take %d bytes", bytes)
	}
	want(t, short(r.Sky().Horizon...), "0.5 0.5 1")
}

func TestLookingForTheSunIsCounted(t *testing.T) {
	r := start(t, nil, "DEF L DirectionalLight { on FALSE }"+strings.Repeat(" USE L", 999))
	before := r.Work()
	if r.Sky(); r.Work()-before < 4*1000 {
		t.Errorf("it counts as %d", r.Work()-before)
	}
}

func TestAClickEndsWithinABurst(t *testing.T) {
	const count, most = 20_000, 1_200_000
	for name, scene := range map[string]string{
		"urls":    strings.Repeat("Viewpoint {} ", count/10) + "Anchor { url [" + strings.Repeat(`"#a" `, count) + "] children " + box + " }",
		"sensors": strings.Repeat("TouchSensor {} ", count) + box,
	} {
		r := start(t, nil, scene)
		before := r.Work()
		r.Click(r.pieces[0], [3]float64{})
		if work, warnings := r.Work()-before, r.Take().Warnings; work > most || len(warnings) != 1 {
			t.Errorf("%s: it takes %d, and warns %q", name, work, warnings)
		}
	}
}

func TestAViewpointThatIsUsedAgainIsListedOnce(t *testing.T) {
	if list := start(t, nil, "DEF V Viewpoint {} USE V Viewpoint {} USE V").Viewpoints(); len(list) != 2 {
		t.Errorf("got %v", list)
	}
}

func TestListsOfNodesThatAProtoCopiesAreCounted(t *testing.T) {
	const count = 500
	scene, err := DecodeScene(withHeader("PROTO P [ field MFNode of [] ] { Group {} "+strings.Repeat("Group { children IS of } ", count)+
		"} P { of [ DEF G Group {} "+strings.Repeat("USE G ", count)+"] }"), nil)
	if err != nil {
		t.Fatal(err)
	}
	var r *Run
	if bytes := allocated(func() { r = scene.Start(nil) }); int64(bytes) > 2*scene.RunBytes() || r.Work() < count*count {
		t.Errorf("a run takes %d bytes, but counts as %d and %d of work", bytes, scene.RunBytes(), r.Work())
	}
}

func TestAMeshThatCannotBeRebuiltCountsWhatWasRead(t *testing.T) {
	const count = 200_000
	r := start(t, nil, shape("DEF F IndexedFaceSet { coord DEF C Coordinate { point [0 0 0] } }"))
	r.set("C.point", 0, 0, 0).at(1).set("F.coordIndex", 0).at(1).set("F.coordIndex", make([]float64, count)...).at(1)
	before := r.Work()
	if r.set("C.point", 1, 1, 1).at(2); r.Work()-before < count {
		t.Errorf("it counts as %d", r.Work()-before)
	}
}

func TestBuildCountsThePicturesThatItDecodes(t *testing.T) {
	const side = 512
	var file bytes.Buffer
	if err := png.Encode(&file, image.NewGray(image.Rect(0, 0, side, side))); err != nil {
		t.Fatal(err)
	}
	url := "data:image/png;base64," + base64.StdEncoding.EncodeToString(file.Bytes())
	texture := &Element{Type: "ImageTexture", Fields: []Field{{Name: "url", Strings: []string{url}}}}
	scene, work, err := Build([]*Element{texture, texture, texture})
	if err != nil {
		t.Fatal(err)
	}
	if scene.Bytes()/(4*side*side) != 1 || work < side*side {
		t.Errorf("it counts as %d bytes, and %d of work", scene.Bytes(), work)
	}
}

func TestABuiltNodeThatHoldsItselfIsRefused(t *testing.T) {
	group := &Element{Type: "Group"}
	group.Fields = []Field{{Elements: []*Element{group, group}}}
	if _, _, err := Build([]*Element{group}); err == nil {
		t.Error("it was built")
	}
}
