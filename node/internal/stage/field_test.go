package stage

import (
	"encoding/hex"
	"strings"
	"testing"

	"paranode/node/internal/presence"
	"paranode/node/internal/presence/seat"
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

// fieldsOnShelf is a shelf that counts the saves of its fields.
type fieldsOnShelf struct {
	data  []byte
	saves int
}

func (s *fieldsOnShelf) Load(part string) ([]byte, error) {
	if part != fieldsPart {
		return nil, nil
	}
	return s.data, nil
}

func (s *fieldsOnShelf) Save(part string, data []byte) {
	if part == fieldsPart {
		s.data, s.saves = data, s.saves+1
	}
}

func (s *fieldsOnShelf) give(c *Config) { c.Presence.Shelf = s }

func TestTheFieldsOfNamedGlobalObjectsOutlastTheirHost(t *testing.T) {
	shelf := &fieldsOnShelf{}
	const four = `a, b, c, d = global(block("a", 5, 5)), block("local", 7, 7), global(block("", 9, 9)), global(block("gone", 3, 3)) `
	w := hostWorld(t, four+`
		for _, o in ipairs{a, b, c, d} do o:SetField("n", 0) end
		ParaScene.Delete(d)
		a.onframemove = function() a:SetField("n", a:GetField("n") + 1) end`, shelf.give)
	if w.run(3.5); shelf.saves != 3 {
		t.Errorf("it was saved %d times", shelf.saves)
	}
	w.host.Close()
	hostWorld(t, "", shelf.give).host.Close()
	w = hostWorld(t, four+`say(a:GetField("n"), b:GetField("n"), c:GetField("n"), d:GetField("n"))`, shelf.give)
	w.host.want("140 nil nil nil")
	w.do(w.join("ann", 0, ""), `say(get("a"):GetField("n"))`).want("140")
}

func TestStoredFieldsOfVersion1AreRead(t *testing.T) {
	shelf := &fieldsOnShelf{}
	hostWorld(t, `global(block("chest", 5, 5)):SetField("gold", 3)`, shelf.give).host.Close()
	const fixture = "a201010281a301686d61696e2e6e706c0265636865737403a164676f6c64428103"
	if got := hex.EncodeToString(shelf.data); got != fixture {
		t.Errorf("it is stored as %s", got)
	}
	shelf.data, _ = hex.DecodeString(fixture)
	hostWorld(t, `say(block("chest", 5, 5):GetField("gold"))`, shelf.give).host.want("3")
}

func loadStoredFields(data []byte) (*fieldShelf, error) {
	f := &fieldShelf{}
	return f, f.load(presence.Config{Self: seat.ID{Node: "n", Group: "g"}, Shelf: &fieldsOnShelf{data: data}})
}

func TestStoredFieldsThatCannotBeReadStopTheGroup(t *testing.T) {
	for stored, want := range map[string]string{"a10102": "upgrade Paranode", "a201": "restore or delete", "a201010281f6": "beyond the limits"} {
		data, _ := hex.DecodeString(stored)
		if _, err := loadStoredFields(data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", stored, err)
		}
	}
}

func FuzzStoredFields(f *testing.F) {
	f.Add([]byte("\xa2\x01\x01\x02\x81\xa3\x01\x61a\x02\x61b\x03\xa1\x61c\x41\x01"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if shelf, err := loadStoredFields(data); err == nil && shelf.bytes > maxShelved {
			t.Errorf("it holds %d bytes", shelf.bytes)
		}
	})
}
