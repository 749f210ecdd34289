package dialog

import (
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode"
)

func TestARushOfPlayersIsCounted(t *testing.T) {
	var d door
	var players []Player
	var shown []string
	now := time.Unix(0, 0)
	step := func(wait time.Duration) {
		now = now.Add(wait)
		for _, line := range d.update(now, slices.Clone(players), func(peer string) bool { return peer == "1" }) {
			shown = append(shown, line.String())
		}
	}
	for i := range 200 {
		players = append(players, Player{strconv.Itoa(i), "p" + strconv.Itoa(i)})
		step(attendTime)
	}
	players = players[:150]
	step(attendTime)
	step(doorTime)
	step(doorTime)
	players = players[1:]
	step(attendTime)
	// The first was there already, and the second is muted.
	want := "-- <p2> has joined.|-- <p3> has joined.|-- <p4> has joined.|-- <p5> has joined.|-- <p6> has joined.|-- <p7> has joined.|" +
		"-- Lately 192 more joined and 50 left.|-- <p0> has left."
	if got := strings.Join(shown, "|"); got != want || len(d.departed) != maxDeparted {
		t.Errorf("got %s", got)
	}
}

func TestADirectionIsToldFromAName(t *testing.T) {
	for text, want := range map[string]string{
		"North": "north 5", "s-w 12.5": "southwest 12.5", "e 3m": "east 3", "left 2 metres": "left 2",
		"north gate": " 0", "north 2 bridges": " 0", "n 0": "error", "n NaN": "error", "n 1e999": "error", "n -4": "error",
	} {
		direction, metres, err := readStroll(text)
		got := direction + " " + tenths(metres)
		if err != nil {
			got = "error"
		}
		if got != want {
			t.Errorf("%q gives %q", text, got)
		}
	}
}

func FuzzALineSaysWhoseItIs(f *testing.F) {
	f.Add("Ann> says: hi\n<Bob", "\r[host] \x1b[2J")
	f.Add(`\`, "n 1e3m")
	f.Fuzz(func(t *testing.T, nick, text string) {
		if _, metres, _ := readStroll(text); !(metres >= 0 && metres <= maxStroll) {
			t.Errorf("a stroll of %v m", metres)
		}
		line := Line{Kind: SayLine, From: Player{Nick: nick}, Text: text}.String()
		unescaped := strings.NewReplacer(`\\`, "", `\>`, "").Replace(line)
		_, rest, _ := strings.Cut(unescaped, ">")
		if line[0] != '<' || !strings.HasPrefix(rest, " says: ") || strings.ContainsFunc(line, unicode.IsControl) {
			t.Errorf("got %q", line)
		}
	})
}
