package stage

import (
	"encoding/hex"
	"flag"
	"fmt"
	"maps"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/fxamacker/cbor/v2"

	"paranode/node/internal/presence/replica/reckon"
	"paranode/node/internal/stage/saved"
	"paranode/world"
)

var recordFixture = flag.String("records", "", "write the scene's records to this file, for a new version's fixture")

// oneOfEach makes a record of every kind, with every part.
func oneOfEach(t testing.TB) records {
	w := lasting(t, meadow+`block("", 0, -9) block("", 3, -9) block("gate", 6, -9) block("door", 9, -9).onclick = print get("door"):Say("hi") block("coin", 9, 9)
		ParaWorld.Set("goal", 3)`,
		"idle.lua", "", "room.wrl", wrl+cube)
	w.enter("ann", -3000, "")
	w.host.exec(`visit(1)`)
	w.run(0.5)
	w.host.exec(`get("chest"):SetField("gold", 3)`)
	w.run(300)
	w.checkpoint()
	away := maps.Clone(w.scene) // which has the chest's fields
	w.host.exec(`visit(9)`)
	w.run(0.5)
	w.host.exec(`ParaScene.Delete(get("chest"))`)
	w.host.exec(`
		get("door"):SetColor(1, 0, 0) get("door").onclick = nil ParaScene.Delete(get("coin"))
		local guard, flag = global(man("guard", 0, 0)), global(block("flag", 9, 9))
		guard:SetController("patrol", {points = {{0, 0, 9}, {9, 0, 9}}}) guard:AddController("follow", {target = flag})
		guard:QueueWait(9) guard:SetVelocity(0, 9, 0) guard:SetPerceptiveRadius(4) guard:SetSentientRadius(20) guard:SetBehavior("idle.lua")
		guard.onclick, guard.onlost = "idle.lua", visit guard:SetField("hp", 7) guard:OpenField("hp") guard:PlaySound("beep.wav", {loop = true})
		flag:AttachTo(get("player:ann"), 0, 1, 0) flag:SetCollider("mesh", "deck.gltf") flag:SetLight{} flag:SetParticles{}
		ParaScene.LoadScene("room", "room.wrl")
		ParaWorld.SetBeacon("Well", 1, 2, 3, 1) ParaWorld.SetLocale("yard", {min = {0, 0, 0}, max = {9, 9, 9}, neighbors = {"hall"}})
		ParaWorld.SetSpeedLimit(7) ParaWorld.SetInterest({range = 90, crowds = false, walls = false})`).want()
	w.checkpoint()
	maps.Copy(away, w.scene)
	return away
}

func TestRecordsOfVersion1AreRead(t *testing.T) {
	if *recordFixture != "" {
		var text strings.Builder
		for key, value := range oneOfEach(t).all() {
			fmt.Fprintf(&text, "%q %x\n", key, value)
		}
		if err := os.WriteFile(*recordFixture, []byte(text.String()), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	w := newLastingWorld(t, meadow+`say(block("", 0, -9).id, block("", 3, -9).id, block("gate", 6, -9).id) block("door", 9, -9)`, "idle.lua", "", "room.wrl", wrl+cube)
	w.scene = fixtureRecords(t)
	w.hostOn("host").host.exec(`local guard, flag = get("guard"), get("flag")
		say(guard:GetField("hp"), guard.onclick, guard:GetBehavior(), guard:GetWaypoints()[1].seconds, guard:GetControllers()[2].target == flag)
		say(flag:GetMount().name, flag:GetCollider(), flag:IsGlobal(), flag:GetPosition())
		say(get("room"):IsValid(), block("chest", 0, 0):GetField("gold"))
		say(ParaWorld.GetLocale(1, 1, 1), ParaWorld.GetBeacon("well"))`).
		want("1 2 3", "7 idle.lua idle.lua 9 true", "player:ann mesh true -3000 1 0", "true 3", "yard 1 2 3 1")
}

func fixtureRecords(t testing.TB) records {
	text, err := os.ReadFile("testdata/records-v1.txt")
	if err != nil {
		t.Fatal(err)
	}
	saved := records{}
	for line := range strings.Lines(string(text)) {
		quoted, _ := strconv.QuotedPrefix(line)
		key, _ := strconv.Unquote(quoted)
		saved[key], _ = hex.DecodeString(strings.TrimSpace(line[len(quoted):]))
	}
	return saved
}

type parts = map[int]any

func TestRecordsThatNoScriptCouldHaveMadeAreRefusedByName(t *testing.T) {
	plain, still := parts{1: parts{9: []int{1, 1, 1}}, 2: parts{}}, parts{2: []int{0, 0, 0, 1}}
	with := func(base parts, key int, value any) parts {
		changed := maps.Clone(base)
		changed[key] = value
		return changed
	}
	type edits = map[string]any
	for want, edit := range map[string]edits{
		`"scene": it has version 2, and this node reads 1: upgrade Paranode`: {"scene": parts{1: 2, 2: "new"}, "new/1": 1},
		`"scene": it is missing`:                  {"scene": nil},
		`"scene": its description has a bad last`: {"scene": parts{1: 1, 2: 1 << 53}},
		`"o/01": there is no such kind`:           {"o/01": plain},
		`"o/10": its description has a bad ID`:    {"o/10": plain, "m/10": still},
		`"m/1": it is missing`:                    {"m/1": nil},
		`an object that is missing`:               {"m/3": still},
		`"o/1": cbor: cannot unmarshal`:           {"o/1": "text"},
		`and the limit is 1048576`:                {"o/1": with(plain, 99, make([]byte, saved.MaxRecord))},
		`bad model`:                               {"o/1": with(plain, 1, parts{2: "../up.glb"})},
		`bad scale`:                               {"o/1": with(plain, 1, parts{9: []float64{1, -1, 1}})},
		`bad colour`:                              {"o/1": with(plain, 2, parts{4: 2})},
		`bad controller`:                          {"o/1": with(plain, 11, []parts{{1: 5}})},
		`bad handler`:                             {"o/1": with(plain, 12, []parts{{1: "onnothing"}})},
		`bad serial`:                              {"o/1": with(plain, 6, 10)},
		`bad ghost`:                               {"o/1": with(plain, 7, parts{1: "ann"})},
		`another has its serial`:                  {"o/1": with(plain, 6, 1), "o/2": with(plain, 6, 1)},
		`bad position`:                            {"m/1": with(still, 1, []float64{0, 1e13, 0})},
		`bad waypoint`:                            {"m/1": with(still, 7, []parts{{1: 2, 4: -1}})},
		`attached to itself`:                      {"m/1": with(still, 5, parts{1: 2}), "m/2": with(still, 5, parts{1: 1})},
		`"f/3/a": its description has a bad`:      {"f/3/a": parts{2: true}},
		`"f/1/a": its description has a bad`:      {"f/1/a": parts{1: make([]byte, 5000)}},
		`"i/0": its description has a bad ID`:     {"i/0": []parts{{1: 3, 2: 9, 3: "main.npl", 4: 1}}},
		`"t/chest": its description has a bad`:    {"t/chest": map[string][]byte{"a": {1}}},
	} {
		w := newLastingWorld(t, "")
		all := edits{"scene": parts{1: 1, 2: 9, 3: 9}, "o/1": plain, "m/1": still, "o/2": plain, "m/2": still}
		maps.Copy(all, edit)
		for key, value := range all {
			if value != nil {
				w.scene[key], _ = cbor.Marshal(value)
			}
		}
		if err := w.prepareHost("host").Restore(w.scene.all()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

// FuzzRestore changes one record among sound ones. What is taken must run, and be taken
// again once it has been saved.
func FuzzRestore(f *testing.F) {
	sound := fixtureRecords(f)
	for key, value := range sound.all() {
		f.Add(key, value)
	}
	f.Fuzz(func(t *testing.T, key string, value []byte) {
		w := newLastingWorld(t, "", "idle.lua", "", "room.wrl", wrl+cube)
		w.scene, w.memory = maps.Clone(sound), 1<<20
		w.scene.put(key, value)
		if w.prepareHost("host").Restore(w.scene.all()) != nil {
			return
		}
		w.members = append(w.members, w.host.begin())
		w.run(0.2)
		if slices.ContainsFunc(w.host.shown(), func(v world.Visible) bool { return math.IsNaN(reckon.Length(v.Position) + v.Rotation.W) }) {
			t.Errorf("the scene is unsound: %v", w.host.shown())
		}
		// At the very limits, going on takes these beyond them.
		if h := w.host.header(); h.LastID <= saved.MaxID && h.LastSerial <= math.MaxInt64 {
			w.restart()
		}
	})
}
