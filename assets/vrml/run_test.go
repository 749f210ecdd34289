package vrml

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// running is a Run, its pieces that are present, and its clock.
type running struct {
	*Run
	t      *testing.T
	pieces []*Piece
	now    float64
	viewer Viewer
}

func start(t *testing.T, f files, text string, watched ...string) *running {
	t.Helper()
	scene, err := DecodeScene(withHeader(text), f.open)
	if err != nil || len(scene.Warnings()) > 0 {
		t.Fatal(err, scene.Warnings())
	}
	r := &running{Run: scene.Start(nil), t: t}
	for _, field := range watched {
		r.Watch(r.port(field), true)
	}
	return r.at(0)
}

func (r *running) port(name string) Port {
	r.t.Helper()
	node, field, _ := strings.Cut(name, ".")
	port, err := r.Find(node, field)
	if err != nil {
		r.t.Fatal(err)
	}
	return port
}

func (r *running) at(seconds float64) *running {
	r.now = seconds
	r.Step(seconds, r.viewer)
	for p := r.Next(); p != nil; p = r.Next() {
		if r.pieces = slices.DeleteFunc(r.pieces, func(old *Piece) bool { return old == p }); p.Present {
			r.pieces = append(r.pieces, p)
		}
	}
	return r
}

func (r *running) set(field string, numbers ...float64) *running {
	r.t.Helper()
	if err := r.Set(r.port(field), Value{Numbers: numbers}); err != nil {
		r.t.Fatal(err)
	}
	return r
}

func (r *running) get(field string) string {
	return short(r.port(field).Value().Numbers...)
}

// heard lists the watched events since it was last called, with times from the start.
func (r *running) heard(expected string) *running {
	r.t.Helper()
	var events []string
	for _, n := range r.Take().Notices {
		value := short(n.Value.Numbers...)
		if len(n.Value.Numbers) == 1 && n.Value.Numbers[0] > 1e9 { // only a time is so large
			value = short(n.Value.Numbers[0] - r.Time() + r.now)
		}
		events = append(events, strings.TrimSuffix(n.Port.Name(), "_changed")+" "+value)
	}
	want(r.t, strings.Join(events, ", "), expected)
	return r
}

func (r *running) idle() {
	r.t.Helper()
	if r.Busy(r.viewer) {
		r.t.Error("it is still busy")
	}
}

var timerFields = []string{"T.isActive", "T.fraction", "T.cycleTime"}

func TestATimerRunsOneCycleFromItsStartTime(t *testing.T) {
	r := start(t, nil, "DEF T TimeSensor { cycleInterval 4 }", timerFields...)
	r.heard("").idle()
	r.set("T.startTime", r.Time()+1).at(0.5).heard("")
	r.at(2).heard("isActive 1, cycleTime 2, fraction 0.25")
	r.set("T.startTime", r.Time()).set("T.cycleInterval", 9).at(3).heard("fraction 0.5")
	r.at(7).heard("fraction 1, isActive 0").idle()
}

func TestALoopingTimerRunsUntilItIsTold(t *testing.T) {
	const looping = "DEF T TimeSensor { cycleInterval 4 loop TRUE }"
	begun := func() *running {
		return start(t, nil, looping, timerFields...).heard("isActive 1, cycleTime 0, fraction 0").at(5).heard("cycleTime 5, fraction 0.25")
	}
	begun().set("T.loop", 0).at(6).heard("fraction 0.5").at(9).heard("fraction 1, isActive 0").idle()
	begun().set("T.enabled", 0).at(6).heard("isActive 0").idle()
	r := begun()
	r.set("T.stopTime", r.Time()+1).at(7).heard("fraction 0.5, isActive 0").idle()
	r = begun()
	r.set("T.pauseTime", r.Time()).at(5).heard("").idle()
	r.at(20).set("T.resumeTime", r.Time()).at(20).heard("fraction 0.25")
	start(t, nil, "DEF T TimeSensor { loop TRUE startTime 1 stopTime 2 }", timerFields...).heard("").idle()
}

func TestInterpolators(t *testing.T) {
	for node, expected := range map[string]string{
		"ScalarInterpolator { key [0 0.25 0.25 0.75] keyValue [9 9 2 4] }":         "3",
		"ScalarInterpolator { key [0.6 1] keyValue [7 8] }":                        "7",
		"ScalarInterpolator { key [0 0.2] keyValue [7 8] }":                        "8",
		"PositionInterpolator { key [0 2] keyValue [0 0 0, 4 8 -4] }":              "1 2 -1",
		"OrientationInterpolator { key [0 2] keyValue [0 1 0 0, 0 1 0 2] }":        "0 1 0 0.5",
		"OrientationInterpolator { key [0 1] keyValue [0 1 0 0, 0 1 0 5] }":        "0 -1 0 0.642",
		"ColorInterpolator { key [0 1] keyValue [1 0 0, 0 0 1] }":                  "1 0 1",
		"ColorInterpolator { key [0 1] keyValue [0 0 0, 0 1 0] }":                  "0.25 0.5 0.25",
		"CoordinateInterpolator { key [0 1] keyValue [0 0 0 1 1 1, 2 2 2 5 5 5] }": "1 1 1 3 3 3",
		"NormalInterpolator { key [0 1.5] keyValue [1 0 0, 0 1 0] }":               "0.866 0.5 0",
		"IntegerSequencer { key [0 0.4 0.6] keyValue [1 2 3] }":                    "2",
	} {
		want(t, start(t, nil, "DEF I "+node).set("I.set_fraction", 0.5).get("I.value_changed"), expected)
	}
}

func TestALoopOfRoutesEndsAfterOneRound(t *testing.T) {
	start(t, nil, `DEF A BooleanToggle {} DEF B BooleanFilter {}
		ROUTE A.toggle_changed TO B.set_boolean ROUTE B . inputTrue TO A.set_boolean`, "A.toggle", "B.inputTrue").
		set("A.set_boolean", 1).heard("toggle 1, inputTrue 1")
}

func TestEachInstanceHasItsOwnSensorsInsideInlinesToo(t *testing.T) {
	f := files{"lift.wrl": `PROTO Lift [ field SFVec3f at 0 0 0 eventOut SFTime pushed ] {
			Transform { translation IS at children DEF Car Transform { children [ DEF Push TouchSensor { touchTime IS pushed } ` + box + ` ] } }
			DEF T TimeSensor {} DEF Up PositionInterpolator { key [0 1] keyValue [0 0 0, 0 8 0] }
			ROUTE Push.touchTime TO T.startTime ROUTE T.fraction_changed TO Up.set_fraction ROUTE Up.value_changed TO Car.translation }
		Lift {} DEF Second Lift { at 5 0 0 }`}
	r := start(t, f, `Inline { url "lift.wrl" }`, "Second.pushed").at(1)
	r.Click(r.pieces[1], [3]float64{})
	r.heard("pushed 1").at(1.5)
	want(t, fmt.Sprint(r.pieces[0].Pose.Position, r.pieces[1].Pose.Position), "[0 0 0] [5 4 0]")
}

func TestAClickGoesToTheNearestEnabledSensor(t *testing.T) {
	r := start(t, nil, `DEF Outer TouchSensor {} Transform { translation 3 0 0 children [ DEF Inner TouchSensor {} `+box+` ] }`,
		"Outer.hitPoint", "Inner.hitPoint", "Inner.isActive")
	r.Click(r.pieces[0], [3]float64{4, 0, 0})
	r.heard("hitPoint 1 0 0, isActive 1, isActive 0").set("Inner.enabled", 0).Click(r.pieces[0], [3]float64{4, 0, 0})
	r.heard("hitPoint 4 0 0")
}

func TestAProximitySensorFollowsTheViewerInItsOwnFrame(t *testing.T) {
	r := start(t, nil, "Transform { translation 10 0 0 scale 2 2 2 children DEF P ProximitySensor { size 2 2 2 } }",
		"P.isActive", "P.enterTime", "P.exitTime", "P.position", "P.orientation")
	r.viewer = Viewer{Present: true, Position: [3]float64{9, 0, 0}, Forward: [3]float64{-1, 0, 0}}
	r.at(1).heard("isActive 1, enterTime 1, position -0.5 0 0, orientation 0 1 0 1.571").idle()
	r.viewer.Position[0] = 7
	r.at(2).heard("isActive 0, exitTime 2")
}

func TestPiecesFollowWhatChanges(t *testing.T) {
	r := start(t, nil, `DEF S Switch { whichChoice 0 choice [ Group {} DEF T Transform { children Shape {
		appearance Appearance { material DEF M Material {} } geometry DEF B Box {} } } ] }`)
	if len(r.pieces) != 0 || len(r.set("S.whichChoice", 1).at(1).pieces) != 1 {
		t.Fatal("the Switch does not choose")
	}
	shown := func() string {
		r.at(2)
		p := r.pieces[0]
		return fmt.Sprint(len(r.pieces), " ", summary(p.Model), " by ", short(p.Pose.Scale[:]...), " red ", short(p.Model.Parts[0].Material.Color[0]))
	}
	r.set("T.scale", 2, 3, -4).set("M.diffuseColor", 1, 1, 1)
	want(t, shown(), "1 12: -1 -1 -1 to 1 1 1 by 2 3 4 red 1")
	if outline := r.pieces[0].Outline; r.set("M.diffuseColor", 0, 0, 0).at(2).pieces[0].Outline != outline {
		t.Error("a colour changes the collider")
	}
	r.set("B.size", 4, 4, 4)
	want(t, shown(), "1 12: -2 -2 -2 to 2 2 2 by 2 3 4 red 0")
}

func TestABillboardTurnsToTheEye(t *testing.T) {
	for axis, expected := range map[string]string{"0 1 0": "0 0.707 0 0.707", "0 0 0": "-0.271 0.653 0.271 0.653"} {
		r := start(t, nil, "Billboard { axisOfRotation "+axis+" children "+box+" }")
		r.viewer = Viewer{Present: true, Eye: [3]float64{5, 5, 0}}
		want(t, short(r.at(1).pieces[0].Pose.Rotation[:]...), expected)
	}
}

func TestTheSkyIsTheBackgroundTheFogAndTheFirstSun(t *testing.T) {
	r := start(t, nil, `Background { skyColor [0 0 1, 1 1 1] skyAngle 3.14159265 } DEF F Fog { color 1 0 0 }
		DirectionalLight { on FALSE } DirectionalLight { direction 0 -2 0 intensity 0.5 }`)
	sky := r.Sky()
	want(t, fmt.Sprintf("%v %s %v %v %v", sky.Zenith, short(sky.Horizon...), sky.Sun, sky.SunColor, sky.Sight), "[0 0 1] 0.5 0.5 1 [0 1 0] [0.5 0.5 0.5] 0")
	sky = r.set("F.visibilityRange", 30).Sky()
	want(t, fmt.Sprint(sky.Horizon, sky.Sight), "[1 0 0] 30")
}
