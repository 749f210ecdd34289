package stage

import (
	"strings"
	"testing"
)

const watchFields = `get("chest").onfield = function() say(msg.field, type(msg.value) == "table" and msg.value.n or msg.value) end `

func TestFieldsWorkOnAnObjectThatIsNotGlobal(t *testing.T) {
	player(t, `
		local o = block("chest", 5, 5)
		o.onfield = function() say(msg.field, msg.value and msg.value.n) end
		local value = {n = 1}
		o:SetField("a", value) o:SetField("a", value) value.n = 2
		say(o:GetField("a").n, o:GetFields().a.n, o:GetField("b"), o.onfield ~= nil, o.onowner)
		o:SetField("a", nil)
		say(next(o:GetFields()))`).want("1 1 nil true nil", "nil", "a 1", "a nil")
}

func TestFieldsHaveLimits(t *testing.T) {
	for code, want := range map[string]string{
		`me:SetField("", 1)`:                        "name must not be empty",
		`me:SetField(("x"):rep(65), 1)`:             "name is 65 bytes long",
		`me:SetField("a", print)`:                   "value cannot be kept in a field",
		`me:SetField("a", ("x"):rep(4096))`:         "the limit is 4096",
		`for i = 1, 65 do me:SetField(i, true) end`: "has 64 fields",
		`me:OpenField("a", 1)`:                      "open must be true or false",
	} {
		player(t, code).wantFault(want)
	}
}

func TestFieldsReachEveryoneAndOnlyOpenOnesTakeAnyonesWrites(t *testing.T) {
	w := hostWorld(t, `chest = block("chest", 5, 5) chest:SetField("gold", {n = 3}) chest:OpenField("lid") chest:SetGlobal(true) `+watchFields)
	ann, bob := w.join("ann", 0, ""), w.join("bob", 3, "")
	w.do(bob, `say(get("chest"):GetFields().gold.n) `+watchFields).want("3")
	w.do(ann, `get("chest"):SetField("lid", "up") get("chest"):SetField("gold", 99) say(get("chest"):GetField("lid"))`).want("nil")
	w.do(w.host, `chest:SetField("gold", nil) chest:OpenField("lid", false)`).want("lid up", "gold nil")
	w.do(ann, `get("chest"):SetField("lid", "down")`)
	bob.want("lid up", "gold nil")
	if len(w.notices) != 1 || !strings.Contains(w.notices[0], `field "gold" of object "chest" was not set`) {
		t.Errorf("the notices are %q", w.notices)
	}
	w.do(w.host, `get("player:ann"):SetField("team", "red")`)
	w.do(ann, `say(me:GetField("team"))`).want("red")
	w.do(bob, `say(get("player:ann"):GetField("team"))`).want("red")
}
