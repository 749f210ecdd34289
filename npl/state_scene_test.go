package npl

import (
	"fmt"
	"slices"
	"testing"

	lua "github.com/yuin/gopher-lua"
)

// fakeScene has things that are known by name, and notes what it is told.
type fakeScene struct {
	told    []string
	things  map[string]*lua.LUserData
	onclick *Handler
}

func (s *fakeScene) moveTo(g *Group) {
	s.things, s.onclick = map[string]*lua.LUserData{}, nil
	g.SetScene(s)
	g.Library("Scene", map[string]lua.LGFunction{
		"thing": func(L *lua.LState) int {
			file, again := g.Loading()
			s.told = append(s.told, fmt.Sprint(file, " ", again))
			return push(L, s.FindHandle(L.CheckString(1)))
		},
		"onclick": func(L *lua.LState) int { s.onclick = g.Handler(L, 1); return 0 },
	})
}

func (s *fakeScene) BeginReload(renamed map[string]string) {
	s.told = append(s.told, fmt.Sprint("begin ", renamed))
}

func (s *fakeScene) EndReload() { s.told = append(s.told, "end") }

func (s *fakeScene) NameHandle(handle *lua.LUserData) (string, bool) {
	name, ok := handle.Value.(string)
	return name, ok && name != "fleeting"
}

func (s *fakeScene) FindHandle(name string) *lua.LUserData {
	if s.things[name] == nil {
		s.things[name] = &lua.LUserData{Value: name, Metatable: lua.LNil}
	}
	return s.things[name]
}

func (s *fakeScene) expect(t *testing.T, want ...string) {
	t.Helper()
	if !slices.Equal(s.told, want) {
		t.Errorf("the scene was told %q, want %q", s.told, want)
	}
	s.told = nil
}

func withScene(t *testing.T, source string) (*lasting, *fakeScene) {
	w, scene := &lasting{source: parseFiles(source), saved: records{}}, new(fakeScene)
	w.rig = newRig(t, w.source)
	scene.moveTo(w.Group)
	w.start()
	return w, scene
}

func TestASceneIsToldWhoIsCalling(t *testing.T) {
	const source = `Scene.thing("a")` + obey
	w, scene := withScene(t, source)
	w.do(`Scene.thing("b")`).reload(source)
	scene.expect(t, "main.npl false", " false")
	w.reload(source + "-- edited")
	scene.expect(t, "begin map[]", "main.npl true", "end")
	w.restart()
	scene.expect(t, "begin map[]", "main.npl true", "end")
}

func TestSceneHandlesSurviveAsValuesAndKeys(t *testing.T) {
	w, _ := withScene(t, obey)
	w.do(`door = Scene.thing("door") hits = {first = 1, [door] = 2, last = 3} gone = Scene.thing("fleeting")`).save()
	w.expectLog("main.npl: gone cannot be saved")
	w.restart().do(`print(door == Scene.thing("door"), hits[door], gone) for _, v in pairs(hits) do print(v) end`)
	w.expect("true 2 nil", "1", "2", "3").expectLog("main.npl: gone was dropped")
}

func TestReloadReleasesOnlyTheHandlersOfTopLevels(t *testing.T) {
	w, scene := withScene(t, `Scene.onclick(function() end)`+obey)
	given := scene.onclick
	w.do(`Scene.onclick(function() print("still here") end)`).reload(obey)
	if given.Value() != lua.LNil {
		t.Error("the old top level's handler is still bound")
	}
	w.Fire(scene.onclick)
	w.run(0).expect("still here")
}

func TestAFailedReloadRunsTheOldTopLevelsQuietly(t *testing.T) {
	const source = `
local clicks, seen = 0, {}
print("loaded")
NPL.activate("$OTHER:main.npl@$SHOP", {})
NPL.activate("main.npl", {code = "print('greeted')"})
NPL.after(1, function() print("once") end)
NPL.after(5, function() print("later", clicks) end)
Scene.onclick(function() clicks = clicks + 1 seen[clicks] = true print(clicks, #seen) end)` + obey
	w, scene := withScene(t, source)
	w.Fire(scene.onclick)
	w.wait(2e9).expect("loaded", "greeted", "1 1", "once")
	w.logged, scene.told = nil, nil
	if err := w.tryReload(`Scene.onclick(print) error("no")`); err == nil || err.Error() != "main.npl:1: no" {
		t.Fatal(err)
	}
	scene.expect(t, "begin map[]", "begin map[]", "end")
	w.Fire(scene.onclick)
	w.wait(3e9).expect("2 2", "later 2").expectLog().expectFaults()
}

func TestAFailedReloadLeavesASuspendedNeuronItsObjects(t *testing.T) {
	const source = `Scene.thing("a")` + obey
	for _, saved := range []bool{false, true} {
		w, scene := withScene(t, source)
		if w.do(`n = 5`); saved {
			w.save()
		}
		for range maxOverruns {
			w.strike(w.neurons["main.npl"], "for the test")
		}
		w.expectFaults("suspended")
		scene.told = nil
		if w.tryReload(`error("no")`) == nil {
			t.Fatal("the failure went unnoticed")
		}
		scene.expect(t, "begin map[]", "begin map[]", "main.npl true", "end")
		w.do(`print("it ran")`).expect()
		w.reload(source + "-- edited").do(`print(n)`).expect(map[bool]string{false: "nil", true: "5"}[saved])
	}
}
