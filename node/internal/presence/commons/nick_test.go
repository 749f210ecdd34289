package commons

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"paranode/node/internal/presence/seat"
)

func nobody(string) bool { return false }

func TestALookAlikeNickGetsASuffix(t *testing.T) {
	for _, twin := range []string{
		"Alice Bo", "ALICE BO", "alicebo", " alice   bo ", "Ａｌｉｃｅ Ｂｏ", "Ali\u200bce\u00a0Bo", "\u202eAlice Bo", "Alice Bo\u3164",
		"Аliсе Во", "Αlice Βο", "A1ice B0", "AIice_Bo", "Álice Bo", "<Alice Bo>", "Alice Bo\ufe0f",
	} {
		n := newNames(nil)
		n.claim("12D3first", "Alice Bo", nobody)
		if got := n.claim("12D3other4fKq", twin, nobody); !strings.HasSuffix(got, "-4fKq") || !plain(got) {
			t.Errorf("%q became %q", twin, got)
		}
	}
}

func TestANickCannotPoseAsTheNodeOrAHost(t *testing.T) {
	for asked, want := range map[string]string{
		"": "guest-4fKq", "\u200b \x00\xff": "guest-4fKq", "...": "guest-4fKq", "[Host]": "Host-4fKq", "раranode:": "раranode-4fKq",
		"* bob\nann: hi": "bob ann hi", "李雷": "李雷", "José": "José", "\x1b[2Jx": "2Jx", strings.Repeat("w", 999): strings.Repeat("w", maxNick),
	} {
		if got := newNames(nil).claim("12D34fKq", asked, nobody); got != want {
			t.Errorf("%q became %q, want %q", asked, got, want)
		}
	}
}

func TestASuffixThatIsTakenGrows(t *testing.T) {
	n := newNames(nil)
	n.claim("squatter", "guest-4fKq", nobody)
	if first, again := n.claim("12D34fKq", "", nobody), n.claim("12D34fKq", "", nobody); first != "guest-34fKq" || again != first {
		t.Errorf("got %q and then %q", first, again)
	}
}

func TestTheFirstToUseANickKeepsItThroughARestart(t *testing.T) {
	m, host, ps := hosted(t, "ann")
	m.quit(ps[0])
	m.kill(host)
	host = m.add(wardenSeat, "", host.save())
	other := m.add(seat.Player("12D34fKq"), "Ann", nil)
	other.Enter(true)
	m.link(other, host)
	m.run(time.Second).join("ann", host)
	m.run(time.Second)
	host.saw("+Ann-4fKq", "+ann")
	other.saw("+Ann", "~Ann-4fKq", "+ann")
}

func TestNicksAreForgottenOldestFirstButNotWhileInUse(t *testing.T) {
	n := newNames(nil)
	for i := range maxNamesEach + 1 {
		n.claim("hoarder", fmt.Sprint("h", i+2), nobody)
	}
	if got := n.claim("other", "h2", nobody); got != "h2" || n.claim("other", "h3", nobody) == "h3" {
		t.Errorf("one peer kept more or fewer than %d", maxNamesEach)
	}
	n = newNames(nil)
	for i := range maxNames {
		n.bind(fmt.Sprint("n", i), fmt.Sprint(i))
	}
	n.claim("late", "late", func(node string) bool { return node == "0" })
	if len(n.bindings) != maxNames || n.free(skeleton("n0"), "x") || !n.free(skeleton("n1"), "x") {
		t.Errorf("%d are kept, from %v", len(n.bindings), n.bindings[:2])
	}
}

func FuzzNick(f *testing.F) {
	f.Add("Ann \u202e\u0301\u0301", "\ufdfa")
	f.Add(strings.Repeat("𠀀", 30), "12D3KooW")
	f.Fuzz(func(t *testing.T, asked, node string) {
		n := newNames(nil)
		first, second := n.claim("a"+node, asked, nobody), n.claim("b"+node, asked, nobody)
		if skeleton(first) == skeleton(second) || !plain(second) || first == "" || len(second) > MaxText {
			t.Errorf("got %q and %q", first, second)
		}
		if text := Clean(asked); !plain(text) || len(text) > MaxText || Clean(text) != text {
			t.Errorf("cleaned to %q", text)
		}
	})
}
