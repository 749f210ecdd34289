package stage

import (
	"strings"
	"testing"

	"paranode/node/internal/presence/replica"
)

func TestScriptsNamePlacesAndSetRules(t *testing.T) {
	p := player(t, `
		ParaWorld.SetBeacon("Well", 1, 2, 3, 0.5) ParaWorld.SetBeacon("gate", 0, 0, 0) ParaWorld.SetBeacon("tree", 0, 0, 0)
		ParaWorld.SetBeacon("TREE", nil)
		say(ParaWorld.GetBeacon("well")) say(ParaWorld.GetBeacon("tree"))
		for _, b in ipairs(ParaWorld.GetBeacons()) do say(b.name, b.x, b.facing) end
		ParaWorld.SetLocale("hall", {min = {0, 0, 0}, max = {x = 5, y = 3, z = 5}, neighbors = {}})
		say(ParaWorld.GetLocale(1, 0, 1), ParaWorld.GetLocale(9, 0, 1))
		ParaWorld.SetLocale("hall", nil) say(ParaWorld.GetLocale(1, 0, 1))
		ParaWorld.SetSpeedLimit(6) ParaWorld.SetInterest{range = 50, walls = false}`)
	if got, want := strings.Join(p.lines, "|"), "1 2 3 0.5|nil|Well 1 0.5|gate 0 0|hall nil|nil"; got != want {
		t.Errorf("printed %s, want %s", got, want)
	}
	if got := p.member.Atlas.Rules(); got != (replica.Rules{SpeedLimit: 6, Range: 50, NoWalls: true}) {
		t.Errorf("the rules are %+v", got)
	}
}

func TestABadPlaceIsAnErrorThatSaysWhy(t *testing.T) {
	for script, want := range map[string]string{
		`ParaWorld.SetBeacon("", 0, 0, 0)`:                                    "is no name for a place",
		`ParaWorld.SetBeacon("a", nil, 0, 0)`:                                 "x must be a number",
		`ParaWorld.SetLocale("a", {max = {1, 1, 1}})`:                         "options.min must be a table",
		`ParaWorld.SetLocale("a", {min = {1, 0, 0}, max = {1, 1, 1}})`:        "min must be less than its max",
		`ParaWorld.SetLocale("Outdoors", {min = {0, 0, 0}, max = {1, 1, 1}})`: "choose another name",
		`ParaWorld.SetLocale("a", {neighbors = "b"})`:                         "options.neighbors must be a table",
		`ParaWorld.SetInterest{reach = 1}`:                                    `has no field "reach"`,
		`ParaWorld.onjoined = print`:                                          "there is no such event: they are onjoin",
	} {
		if got := strings.Join(player(t, script).lines, "|"); !strings.Contains(got, want) {
			t.Errorf("%s gave %q, want %q", script, got, want)
		}
	}
}
